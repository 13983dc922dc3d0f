import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Objects that exist on some paths only keep their fields, identities and locks, also when a guard fails late. */
public class PartialEscape {
    record Pair(int a, long b) {
        static final Pair ZERO = new Pair(0, 0);

        Pair plus(int n) {
            return new Pair(a + n, b + a);
        }
    }

    static final class Link {
        Link next;
        int value;
    }

    /** Reads a final through another name before and after it is set. HotSpot needs -Xint to give a steady result. */
    static final class Early {
        static Early last;
        static int seen;
        final int value;

        Early(int value) {
            this.value = value;
        }

        Early(int value, boolean leaks) {
            last = this;
            Early either = leaks ? this : new Early(5);
            seen += either.value;
            this.value = value;
            seen += 3 * either.value;
        }
    }

    static final Map<Integer, Integer> SQUARES = new HashMap<>();
    static Object sink;
    static int writes;
    static boolean late;

    static int lockedCycle(int n) {
        Link a = new Link(), b = new Link();
        a.next = b;
        b.next = a;
        synchronized (a) {
            b.value = n;
            writes++;
            if (n % 16 == 0) {
                sink = b;
                a.notify();
                return ((Link) sink).next.next.value + (Thread.holdsLock(b) ? 1 : 0);
            }
        }
        return a.next.value;
    }

    /** Goes on being used, and locked, after the paths have met again. */
    static int rejoined(int n, Link given) {
        Link link = n % 50 == 0 ? given : new Link();
        link.next = new Link();
        synchronized (link) {
            link.value += n;
            if (n % 32 == 1) {
                sink = link;
                ((Link) sink).next.value = 9;
            }
            link.value += link.next.value;
            if (late) writes += Thread.holdsLock(link) && sink != link ? 1 : 5;
        }
        return link.value + given.value;
    }

    static long carried(int count) {
        Pair sum = Pair.ZERO;
        for (int i = 0; i < count; i++) {
            if (late && i == 2) sink = sum;
            sum = sum.plus(i);
        }
        if (late) writes += sum == Pair.ZERO ? 1000 : 1;
        return sum.a + sum.b;
    }

    static int best(int n) {
        Link best = null;
        for (int i = 0; i < n % 5; i++) {
            if (best == null || (i * n & 7) > best.value) {
                best = new Link();
                best.value = i * n & 7;
            }
        }
        if (late) sink = best;
        return best == null ? -1 : best.value;
    }

    static int twoNames(int n) {
        Link a = new Link(), b = n % 3 == 0 ? a : new Link();
        b.value = n;
        return a.value + (a == b ? 1 : 0);
    }

    static int swapped(int n) {
        int[] a = {1, n}, b = {2, 3};
        for (int i = 0; i < n % 4; i++) {
            int[] t = a;
            a = b;
            b = t;
            a[i & 1] += b[n & 1];
        }
        return a[0] * 31 + a[1] * 7 + b[0] * 3 + b[1];
    }

    static int optional(int n) {
        Optional<Integer> half = n % 2 == 0 ? Optional.of(n / 2) : Optional.empty();
        if (late) writes += half == Optional.<Integer>empty() ? 1 : 2;
        return half.orElse(-1);
    }

    static int identities(int n) {
        Integer a = n, b = n;
        Long c = (long) n << 32 | n & 1, d = (long) n << 32 | n & 1;
        Character e = (char) n, f = (char) n;
        Short g = (short) n, h = (short) n;
        Byte i = (byte) n, j = (byte) n;
        Double k = (double) n, l = (double) n;
        Boolean odd = (n & 1) != 0;
        if (late) writes++;
        return (a == b ? 1 : 0) | (c == d ? 2 : 0) | (e == f ? 4 : 0) | (g == h ? 8 : 0) | (i == j ? 16 : 0)
            | (k == l ? 32 : 0) | (odd == Boolean.TRUE ? 64 : 0) | (odd ? 128 : 0) | a + e + g + i + k.intValue() << 8;
    }

    static int boxedSum(int n) {
        Integer sum = 0;
        for (int i = 0; i < (n & 7); i++) sum += n;
        if (late) sink = sum;
        return sum + SQUARES.getOrDefault(n, -1) + (late && sink == Integer.valueOf(sum) ? 1 : 0);
    }

    public static void main(String[] args) {
        for (int i = -200; i < 200; i += 3) SQUARES.put(i, i * i);
        long[] sums = new long[10];
        Link given = new Link();
        for (int round = 0; round < 31_000; round++) {
            late = round >= 30_000;
            int n = round % 600 - 300;
            sums[0] += lockedCycle(n);
            sums[1] += carried(n & 7);
            sums[2] += best(n);
            sums[3] += twoNames(n);
            sums[4] += swapped(n);
            sums[5] += optional(n);
            sums[6] = sums[6] * 31 + identities(n);
            sums[7] += boxedSum(n);
            sums[8] += new Early(n, n % 2 == 0).value + Early.seen;
            sums[9] += rejoined(n, given) + (Thread.holdsLock(given) ? 1 : 0);
        }
        System.out.println(java.util.Arrays.toString(sums) + " " + writes);
    }
}
