// Collections: counts words, groups positions under record keys, and deduplicates numbers.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;

public final class HashMaps implements LongSupplier {
    record Cell(int x, int y) {}

    private final String[] words = new String[40_000];
    private final int[] numbers = new Random(5).ints(40_000, 0, 6000).toArray();

    public HashMaps() {
        Random random = new Random(4);
        for (int i = 0; i < words.length; i++) {
            words[i] = "word" + random.nextInt(1 + random.nextInt(3000));
        }
    }

    private long countWords() {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : words) {
            counts.merge(word, 1, Integer::sum);
        }
        long sum = 0;
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            sum += (long) entry.getKey().length() * entry.getValue();
        }
        return sum;
    }

    private long groupCells() {
        Map<Cell, List<Integer>> cells = new HashMap<>();
        for (int i = 0; i < numbers.length; i++) {
            cells.computeIfAbsent(new Cell(numbers[i] % 30, numbers[i] / 150), cell -> new ArrayList<>()).add(i);
        }
        long sum = 0;
        for (int number : numbers) {
            List<Integer> neighbours = cells.get(new Cell(number % 30 + 1, number / 150));
            if (neighbours != null) {
                sum += neighbours.size() + neighbours.get(0);
            }
        }
        return sum;
    }

    private long countPairs() {
        Set<Integer> seen = new HashSet<>();
        long pairs = 0;
        for (int number : numbers) {
            if (seen.contains(7000 - number)) {
                pairs++;
            }
            seen.add(number);
        }
        return pairs + seen.size();
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 4; round++) {
            sum = sum * 31 + countWords() + groupCells() + countPairs();
        }
        return sum;
    }
}
