// Counted loops of many shapes are warmed up on harmless bounds, and then meet the edges: no iterations, an index out
// of range part of the way, counters that wrap, arrays that overlap, and more iterations than one strip holds.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
import java.util.Arrays;

public class CountedLoops {
    interface Shape {
        long run(int[] a, int[] b, int from, int to, int k);
    }

    static int position;

    static long rising(int[] a, int[] b, int from, int to, int k) {
        for (int i = from; i < to; i++) {
            a[i] += b[i + k] * 3;
        }
        return 0;
    }

    static long inclusive(int[] a, int[] b, int from, int to, int k) {
        long sum = 0;
        for (int i = from; i <= to; i += 3) {
            sum += a[i] ^ i;
        }
        return sum;
    }

    static long falling(int[] a, int[] b, int from, int to, int k) {
        for (int i = to - 1; i >= from; i--) {
            a[i] = Math.max(a[i], b[i + k] + 1);
        }
        return 0;
    }

    static long unequal(int[] a, int[] b, int from, int to, int k) {
        int most = 0;
        for (int i = from; i != to; i++) {
            most = a[i] > most ? a[i] : most;
        }
        return b[most & 7];
    }

    static long scaled(int[] a, int[] b, int from, int to, int k) {
        for (int i = from; i < to / 4; i++) {
            a[2 * i + 1] = b[i * k + 1] - b[i * k];
        }
        return 0;
    }

    static long variableStep(int[] a, int[] b, int from, int to, int k) {
        int rounds = 0;
        for (int i = from; i < to && rounds < 300_000; i += k) {
            a[i]++;
            rounds++;
        }
        return rounds;
    }

    static long testedLast(int[] a, int[] b, int from, int to, int k) {
        int i = from;
        do {
            a[i] = b[i + 1] + i;
        } while (++i < to);
        return i;
    }

    static long longCounter(int[] a, int[] b, int from, int to, int k) {
        long sum = 0;
        for (long i = from; i < to; i += 2) {
            sum += a[(int) i + k] * i;
        }
        return sum;
    }

    static long tables(int[] a, int[] b, int from, int to, int k) {
        int mask = k * 31;
        for (int i = from; i < to; i++) {
            a[b[i] & mask] += b[(i & 0xffff) % (k + 7)] + b[(a[i] & 0x1ff) >> 3] + a[i * 4 + k >> 2] / (k + 1);
        }
        return 0;
    }

    static long sometimes(int[] a, int[] b, int from, int to, int k) {
        for (int i = from; i < to; i++) {
            if ((a[i] & 1) == 0) {
                b[i + k] = i;
            }
            if (i > 0) {
                a[i - 1] += k > 0 ? 1 : 2;
            }
        }
        return 0;
    }

    static long field(int[] a, int[] b, int from, int to, int k) {
        for (position = from; position < to; position++) {
            a[position] -= b[k];
        }
        return 0;
    }

    static long early(int[] a, int[] b, int from, int to, int k) {
        int j = k;
        for (int i = from; i < to; i++, j++) {
            if (a[i] == 999) {
                break;
            }
            for (int bit = 0; bit < 3; bit++) {
                b[j] += a[i] >> bit & 1;
            }
        }
        return j;
    }

    static int[] filled(int length, int seed) {
        int[] a = new int[length];
        for (int i = 0; i < length; i++) {
            seed = seed * 1103515245 + 12345;
            a[i] = seed >>> 22;
        }
        return a;
    }

    static long outcome(Shape shape, int[] a, int[] b, int from, int to, int k) {
        long result;
        position = 0;
        try {
            result = shape.run(a, b, from, to, k);
        } catch (RuntimeException e) {
            result = e instanceof NullPointerException ? -1 : e.getMessage().hashCode();
        }
        return ((result * 31 + Arrays.hashCode(a)) * 31 + Arrays.hashCode(b)) * 31 + position;
    }

    public static void main(String[] args) {
        Shape[] shapes = {CountedLoops::rising, CountedLoops::inclusive, CountedLoops::falling, CountedLoops::unequal,
            CountedLoops::scaled, CountedLoops::variableStep, CountedLoops::testedLast, CountedLoops::longCounter,
            CountedLoops::tables, CountedLoops::sometimes, CountedLoops::field, CountedLoops::early};
        int max = Integer.MAX_VALUE, min = Integer.MIN_VALUE;
        int[][] edges = {{0, 0, 1}, {5, 4, 1}, {0, 99, 1}, {0, 100, 0}, {0, 100, 1}, {0, 101, 2}, {1, 90, -1},
            {0, 90, -1}, {-1, 50, 1}, {3, 97, 3}, {max - 4, max, 5 - max}, {min, min + 9, min}, {2, max, 1 << 30},
            {0, 40, max}};
        int[] big = filled(140_000, 3), small = filled(100, 1), other = filled(100, 2);
        for (int number = 0; number < shapes.length; number++) {
            Shape shape = shapes[number];
            long sum = 0;
            // Every other shape learns that it is long, and is strip-mined; the rest expect to stay short.
            int length = number % 2 == 0 ? 24 : 400;
            int[] a = filled(500, 4), b = filled(500, 5);
            for (int i = 0; i < 600; i++) {
                sum += shape.run(a, b, i & 1, length, i >> 1 & 1 | (number == 5 ? 1 : 0));
            }
            sum += outcome(shape, big.clone(), big.clone(), 1, 139_990, 1);
            for (int[] edge : edges) {
                sum = sum * 31 + outcome(shape, small.clone(), other.clone(), edge[0], edge[1], edge[2]);
                int[] both = small.clone();
                sum = sum * 31 + outcome(shape, both, both, edge[0], edge[1], edge[2]);
            }
            sum = sum * 31 + outcome(shape, null, null, 0, 0, 1) + outcome(shape, small.clone(), null, 0, 9, 1);
            System.out.println(number + " " + sum);
        }
    }
}
