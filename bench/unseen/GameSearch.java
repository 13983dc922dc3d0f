// Calls and recursion: alpha-beta search in a game of four in a row.
import java.util.function.LongSupplier;

public final class GameSearch implements LongSupplier {
    enum Player {
        RED, YELLOW;

        Player other() { return this == RED ? YELLOW : RED; }
    }

    private static final int COLUMNS = 7;
    private static final int ROWS = 6;
    private static final int[][] DIRECTIONS = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    private final Player[][] cells = new Player[COLUMNS][ROWS];
    private final int[] heights = new int[COLUMNS];
    private long visited;

    private int run(int column, int row, int right, int up, Player player) {
        int length = 0;
        for (int c = column + right, r = row + up; holds(c, r, player); c += right, r += up) {
            length++;
        }
        return length;
    }

    private boolean holds(int column, int row, Player player) {
        return column >= 0 && column < COLUMNS && row >= 0 && row < ROWS && cells[column][row] == player;
    }

    private int longestLine(int column, int row, Player player) {
        int longest = 0;
        for (int[] step : DIRECTIONS) {
            int length = 1 + run(column, row, step[0], step[1], player) + run(column, row, -step[0], -step[1], player);
            longest = Math.max(longest, length);
        }
        return longest;
    }

    private int search(Player player, int depth, int alpha, int beta) {
        visited++;
        for (int column = 0; column < COLUMNS && alpha < beta; column++) {
            if (heights[column] == ROWS) {
                continue;
            }
            int row = heights[column]++;
            cells[column][row] = player;
            int line = longestLine(column, row, player);
            int score = line >= 4 ? 1000 + depth : depth == 0 ? line : line - search(player.other(), depth - 1, line - beta, line - alpha);
            cells[column][row] = null;
            heights[column]--;
            alpha = Math.max(alpha, score);
        }
        return alpha;
    }

    @Override
    public long getAsLong() {
        visited = 0;
        return search(Player.RED, 8, -2000, 2000) + visited * 10_000;
    }
}
