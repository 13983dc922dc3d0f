// Numeric loops: a sieve, an edit distance, a knapsack, and the brightness and histogram of an image.
import java.util.Random;
import java.util.function.LongSupplier;

public final class IntegerLoops implements LongSupplier {
    private final char[] first = letters(14);
    private final char[] second = letters(15);
    private final int[] weights = new Random(16).ints(200, 1, 300).toArray();
    private final byte[] image = new byte[1 << 20];

    public IntegerLoops() {
        new Random(17).nextBytes(image);
    }

    private static char[] letters(long seed) {
        Random random = new Random(seed);
        char[] letters = new char[1200];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = "acgt".charAt(random.nextInt(4));
        }
        return letters;
    }

    private static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit + 1];
        for (int p = 2; p * p <= limit; p++) {
            if (!composite[p]) {
                for (int multiple = p * p; multiple <= limit; multiple += p) {
                    composite[multiple] = true;
                }
            }
        }
        int count = 0;
        for (int n = 2; n <= limit; n++) {
            if (!composite[n]) {
                count++;
            }
        }
        return count;
    }

    private static int editDistance(char[] a, char[] b) {
        int[] previous = new int[b.length + 1];
        int[] current = new int[b.length + 1];
        for (int j = 0; j <= b.length; j++) {
            previous[j] = j;
        }
        for (int i = 1; i <= a.length; i++) {
            current[0] = i;
            for (int j = 1; j <= b.length; j++) {
                int change = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                current[j] = Math.min(change, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] spare = previous;
            previous = current;
            current = spare;
        }
        return previous[b.length];
    }

    private int knapsack(int capacity) {
        int[] best = new int[capacity + 1];
        for (int item = 0; item < weights.length; item++) {
            int weight = weights[item];
            int value = weight % 17 + item % 11;
            for (int room = capacity; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + value);
            }
        }
        return best[capacity];
    }

    private long brighten() {
        byte[] brighter = new byte[image.length];
        for (int i = 0; i < image.length; i++) {
            brighter[i] = (byte) Math.min(255, (image[i] & 0xff) * 5 / 4);
        }
        int[] histogram = new int[256];
        for (byte level : brighter) {
            histogram[level & 0xff]++;
        }
        return histogram[255] * 31L + histogram[100];
    }

    @Override
    public long getAsLong() {
        return ((countPrimes(1_000_000) * 31L + editDistance(first, second)) * 31 + knapsack(10_000)) * 31 + brighten();
    }
}
