// What compiled code does by other means than the interpreter: many arguments, stack overflow, exceptions that keep coming,
// intrinsics on bad input, and allocation that fails.
// flags: -Xmx32m
import java.util.*;
import java.util.concurrent.atomic.*;

public class HotEdges {
    interface Wide { double of(byte a, long b, float c, double d, char e, Object f, short g, long h, double i, boolean j, float k); }
    interface Risky { long run(int i) throws Exception; }

    static final Wide[] WIDE = {
        (a, b, c, d, e, f, g, h, i, j, k) -> a + b + c + d + e + f.hashCode() + g + h + i + (j ? k : -k),
        (a, b, c, d, e, f, g, h, i, j, k) -> k * h - i + (j ? g : e),
        (a, b, c, d, e, f, g, h, i, j, k) -> f.toString().length() * k + c,
    };

    static int descend(int depth) { return depth == 0 ? 0 : 1 + descend(depth - 1); }

    static void repeat(String label, Risky body) {
        long sum = 0;
        Map<String, Integer> thrown = new TreeMap<>();
        for (int i = 0; i < 40_000; i++) {
            try { sum += body.run(i); } catch (Throwable e) { thrown.merge(e.getClass().getSimpleName(), 1, Integer::sum); }
        }
        System.out.println(label + " " + sum + " " + thrown);
    }

    static boolean odd(int i) { return i > 25_000 && i % 5 == 0; }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4};
        Object[] strings = new String[2];
        boolean[] flags = new boolean[4];
        AtomicLong counter = new AtomicLong();
        AtomicReference<String> latest = new AtomicReference<>("a");
        repeat("arguments", i -> (long) WIDE[i % 3].of((byte) i, -i, i / 4f, i / 8.0, (char) -i, "x", (short) -i, 1L << 33, 0.5, i % 2 == 0, 1.5f));
        repeat("overflow", i -> descend(i % 10_000 == 9999 ? -1 : 5));
        repeat("null", i -> (odd(i) ? null : ints).length);
        repeat("index", i -> ints[odd(i) ? i : 1]);
        repeat("cast", i -> (Integer) (odd(i) ? (Object) "x" : (Object) 2));
        repeat("store", i -> (strings[0] = odd(i) ? (Object) 1 : "x").hashCode());
        repeat("divide", i -> 100L / (odd(i) ? 0 : -1) + Integer.MIN_VALUE / (i % 2 * 2 - 1));
        repeat("negative length", i -> new long[odd(i) ? -1 : 3].length + new byte[2][odd(i + 1) ? -1 : 1].length + new int[1][1][1][2][0][0][0].length);
        repeat("huge array", i -> new long[i % 10_000 == 9999 ? 1 << 28 : i & 63].length);
        repeat("copy", i -> { System.arraycopy(ints, 0, odd(i) ? strings : ints, 1, odd(i + 1) ? 4 : 2); return ints[2]++; });
        repeat("check index", i -> Objects.checkIndex(odd(i) ? -1 : 1, odd(i + 1) ? -5 : 2));
        repeat("hash", i -> System.identityHashCode(odd(i) ? null : ints) == ints.hashCode() ? 1 : 0);
        repeat("classes", i -> (Number.class.isInstance(odd(i) ? null : i) ? 1 : 0) + ((i % 2 == 0 ? int.class : Object.class).isAssignableFrom(odd(i + 1) ? null : i % 3 == 0 ? int.class : Runnable.class) ? 2 : 0));
        repeat("booleans", i -> (flags[i & 3] ^= odd(i)) ? 1 : 0);
        repeat("atomics", i -> counter.getAndAdd(i) + (latest.compareAndSet(odd(i) ? "b" : "a", "a") ? 1 : 0) + latest.getAndSet("a").length());
        repeat("bits", i -> Long.numberOfLeadingZeros(i) + Integer.numberOfTrailingZeros(i) + Long.bitCount(-i) + Integer.reverseBytes(i) + Math.multiplyHigh(-i, Long.MAX_VALUE) + Math.unsignedMultiplyHigh(-i, 3));
        repeat("wide strings", i -> new StringBuilder("\u20ac").append((char) (i | 0x100)).reverse().charAt(odd(i) ? 2 : 0));
    }
}
