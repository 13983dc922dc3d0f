// Calls and recursion: counts the ways to place queens, and the subsets with a given sum.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Backtracking implements LongSupplier {
    private static final class Board {
        private final int size;
        private final boolean[] columns;
        private final boolean[] rising;
        private final boolean[] falling;

        Board(int size) {
            this.size = size;
            columns = new boolean[size];
            rising = new boolean[2 * size];
            falling = new boolean[2 * size];
        }

        boolean isFree(int row, int column) {
            return !columns[column] && !rising[row + column] && !falling[row - column + size];
        }

        void mark(int row, int column, boolean taken) {
            columns[column] = taken;
            rising[row + column] = taken;
            falling[row - column + size] = taken;
        }

        int solutions(int row) {
            if (row == size) {
                return 1;
            }
            int count = 0;
            for (int column = 0; column < size; column++) {
                if (isFree(row, column)) {
                    mark(row, column, true);
                    count += solutions(row + 1);
                    mark(row, column, false);
                }
            }
            return count;
        }
    }

    private final int[] weights = new Random(1).ints(21, 1, 100).toArray();

    private int subsets(int from, int remaining) {
        if (remaining == 0) {
            return 1;
        }
        if (remaining < 0 || from == weights.length) {
            return 0;
        }
        return subsets(from + 1, remaining - weights[from]) + subsets(from + 1, remaining);
    }

    @Override
    public long getAsLong() {
        return new Board(10).solutions(0) * 1_000_000L + subsets(0, 500);
    }
}
