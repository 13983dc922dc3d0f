// Loops that search arrays a word at a time stop at the same element, and throw the same exception, as the plain loops.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
import java.util.Arrays;
import java.util.Random;

public class ArraySearches {
    interface Search {
        long run(int from, int to, int value);
    }

    static final int N = 61;
    static byte[] a = new byte[N], b = new byte[N - 9];
    static char[] c = new char[N], d = new char[N];
    static short[] s = new short[N];

    static long common(int from, int to, int value) {
        byte[] x = a, y = b;
        int length = 0;
        while (length < to - from && x[from + length] == y[from + length]) length++;
        return length;
    }

    static long overlapping(int from, int to, int value) {
        byte[] x = a;
        int i = from;
        while (++i <= to) if ((x[i] & 255) != (x[i - 1] & 255)) break;
        return i;
    }

    static long order(int from, int to, int value) {
        char[] x = c, y = d;
        long weight = 5;
        for (int left = to - from, i = from; left > 0; left--, i++, weight += 1L << 33) {
            int difference = x[i] - y[i];
            if (difference != 0) return difference * weight;
        }
        return weight;
    }

    static long indexOf(int from, int to, int value) {
        byte[] x = a;
        for (int i = from; i != to; i++) if (x[i] == value) return i;
        return -1;
    }

    static long indexOfChar(int from, int to, int value) {
        char[] x = c;
        for (int i = from; i < to; i++) if (x[i] == value) return i;
        return -1;
    }

    static long sentinel(int from, int to, int value) {
        byte[] x = a;
        while (x[from] != -128) from++;
        return from;
    }

    static long run(int from, int to, int value) {
        short[] x = s;
        short repeated = (short) value;
        while (from < to && x[from] == repeated) from++;
        return from;
    }

    // The value may have more bits than an element, and then equals none.
    static long runOfInt(int from, int to, int value) {
        byte[] x = a;
        while (from < to && x[from] == value) from++;
        return from;
    }

    static long mixedSigns(int from, int to, int value) {
        byte[] x = a, y = b;
        while (from < to && x[from] == (y[from] & 255)) from++;
        return from;
    }

    static final int[] VALUES = {0, 1, -1, 127, -128, 128, 255, 256, 257, 0x8000, 0xffff, 0x10001};

    static void scatter(Random random, int usual) {
        Arrays.fill(a, (byte) usual);
        Arrays.fill(c, (char) usual);
        Arrays.fill(s, (short) usual);
        b = Arrays.copyOf(a, b.length);
        d = c.clone();
        for (int n = random.nextInt(5); n > 0; n--) {
            int at = random.nextInt(N), value = VALUES[random.nextInt(VALUES.length)];
            s[at] = (short) (c[at] = (char) value);
            a[at] = (byte) value;
        }
        a[N - 1] = -128;
    }

    static void check(String name, Search search) {
        Random random = new Random(name.hashCode());
        long sum = 0;
        int thrown = 0;
        for (int round = 0; round < 9000; round++) {
            int usual = VALUES[random.nextInt(round < 4000 ? 2 : VALUES.length)];
            scatter(random, usual);
            int from = random.nextInt(20), to = from + random.nextInt(b.length - from);
            if (round >= 8000 && round % 8 == 0) {
                from = random.nextInt(N + 8) - 4;
                to = random.nextBoolean() ? random.nextInt(N + 8) - 4 : Integer.MAX_VALUE + random.nextInt(2);
            }
            int value = name.startsWith("run") ? usual : VALUES[random.nextInt(VALUES.length)];
            try {
                sum = sum * 31 + search.run(from, to, value);
            } catch (ArrayIndexOutOfBoundsException e) {
                sum = sum * 31 + e.getMessage().hashCode();
                thrown++;
            }
        }
        System.out.println(name + " " + sum + ", " + thrown + " thrown");
    }

    public static void main(String[] args) {
        check("common", ArraySearches::common);
        check("overlapping", ArraySearches::overlapping);
        check("order", ArraySearches::order);
        check("indexOf", ArraySearches::indexOf);
        check("indexOfChar", ArraySearches::indexOfChar);
        check("sentinel", ArraySearches::sentinel);
        check("run", ArraySearches::run);
        check("runOfInt", ArraySearches::runOfInt);
        check("mixedSigns", ArraySearches::mixedSigns);
    }
}
