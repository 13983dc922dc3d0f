// Copies, clones, fills, sorts, hashes and comparisons of arrays agree with plain loops, and fail as they should once compiled.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=ArrayIntrinsics*::*
import java.lang.reflect.Array;
import java.util.*;

public class ArrayIntrinsics {
    static final Random random = new Random(25);
    static final Class<?>[] TYPES = {byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Integer.class};

    static void check(boolean holds, String what, Object array) {
        if (!holds) throw new AssertionError(what + " of " + array.getClass().getSimpleName() + Array.getLength(array));
    }

    static Object element(Class<?> type) {
        long n = random.nextLong();
        Object[] boxes = {(byte) n, (char) n, (short) n, (int) n, n, (float) n, (double) n, (int) n};
        return boxes[Arrays.asList(TYPES).indexOf(type)];
    }

    static Object[] boxed(Object array) {
        Object[] all = new Object[Array.getLength(array)];
        for (int i = 0; i < all.length; i++) all[i] = Array.get(array, i);
        return all;
    }

    static void copy(Object a, int from, int to, int count) {
        switch (a) {
            case byte[] x -> System.arraycopy(x, from, x, to, count);
            case char[] x -> System.arraycopy(x, from, x, to, count);
            case long[] x -> System.arraycopy(x, from, x, to, count);
            case Object[] x -> System.arraycopy(x, from, x, to, count);
            default -> System.arraycopy(a, from, a, to, count);
        }
    }

    /** Returns how many it copied: a constant. */
    static int copyFew(Object a, int from, int to) {
        switch (a) {
            case byte[] x: System.arraycopy(x, from, x, to, 7); return 7;
            case char[] x: System.arraycopy(x, from, x, to, 13); return 13;
            case int[] x: System.arraycopy(x, from, x, to, 3); return 3;
            case Object[] x: System.arraycopy(x, from, x, to, 2); return 2;
            default: return 0;
        }
    }

    /** Returns the hash code of the result. */
    static int fill(Object a, int from, int to, Object v) {
        switch (a) {
            case byte[] x: Arrays.fill(x, from, to, (Byte) v); return Arrays.hashCode(x.clone());
            case char[] x: Arrays.fill(x, from, to, (Character) v); return Arrays.hashCode(x);
            case short[] x: Arrays.fill(x, from, to, (Short) v); return Arrays.hashCode(x);
            case int[] x: Arrays.fill(x, from, to, (Integer) v); return Arrays.hashCode(x);
            case long[] x: Arrays.fill(x, from, to, (Long) v); return Arrays.hashCode(x.clone());
            case float[] x: Arrays.fill(x, from, to, (Float) v); return Arrays.hashCode(x);
            case double[] x: Arrays.fill(x, from, to, (Double) v); return Arrays.hashCode(x);
            default: Arrays.fill((Object[]) a, from, to, v); return Arrays.hashCode(((Object[]) a).clone());
        }
    }

    static void mismatch(int length) {
        byte[] a = new byte[length + 1], b = new byte[length + 2];
        int[] x = new int[length], y = new int[length];
        int at = random.nextInt(length + 1), expected = at < length ? at : -1;
        a[at] = b[0] = -1;
        if (at < length) x[at] = 1 << random.nextInt(32);
        check(Arrays.mismatch(a, 0, length, b, 1, length + 1) == expected && Arrays.mismatch(x, y) == expected, "mismatch", a);
    }

    static void exercise(Class<?> type, int length) {
        Object a = Array.newInstance(type, length);
        for (int i = 0; i < length; i++) Array.set(a, i, element(type));
        Object[] before = boxed(a), expected = boxed(a);
        int count = random.nextInt(length + 1), from = random.nextInt(length - count + 1), to = random.nextInt(length - count + 1);
        if (count >= 13 && random.nextInt(3) == 0) count = copyFew(a, from, to);
        else copy(a, from, to, count);
        for (int i = 0; i < count; i++) expected[to + i] = before[from + i];
        check(Arrays.equals(boxed(a), expected), "arraycopy", a);
        Object value = element(type);
        for (int i = 0; i < count; i++) expected[from + i] = value;
        check(fill(a, from, from + count, value) == Arrays.hashCode(expected) && Arrays.equals(boxed(a), expected), "fill", a);
        mismatch(length * 5);
    }

    /** Against the sort for objects. The numbers are spread, clustered, or nearly in order. */
    static void sort(int length) {
        int shift = random.nextInt(64), shape = random.nextInt(5), from = random.nextInt(Math.min(length, 2) + 1);
        long[] longs = new long[length];
        int[] ints = new int[length];
        double[] doubles = new double[length];
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) {
            long n = random.nextLong();
            longs[i] = shape == 0 ? n >> shift : shape == 1 ? n >> random.nextInt(64) : shape == 2 ? n & 0x8000_0300_8000_000fL : shape == 3 ? -i : i + (n & 3) / 3 * shift;
            ints[i] = (int) longs[i];
            floats[i] = (float) (doubles[i] = Double.longBitsToDouble(longs[i]) * (shape == 1 ? 1e300 : 1));
        }
        for (Object a : List.of(longs, ints, doubles, floats)) {
            Object[] expected = boxed(a);
            Arrays.sort(expected, from, length);
            switch (a) {
                case long[] x -> Arrays.sort(x, from, length);
                case int[] x -> Arrays.sort(x, from, length);
                case double[] x -> Arrays.sort(x, from, length);
                default -> Arrays.sort((float[]) a, from, length);
            }
            check(Arrays.equals(boxed(a), expected), "sort", a);
        }
    }

    static class Point implements Cloneable {
        boolean flag = true; long x; final String name = "p"; volatile double y = 2;
        Point copy() throws CloneNotSupportedException { return (Point) super.clone(); }
    }
    static class Labelled extends Point { char label = 'q'; }

    static int ancestors(Class<?> start) {
        int count = 0;
        for (int i = 0; i < 3000; i++) for (Class<?> c = start; (c = c.getSuperclass()) != null;) count += c.isHidden() ? 0 : 1;
        return count / 3000;
    }

    static void attempt(Runnable action) {
        try { action.run(); System.out.println("done"); } catch (RuntimeException e) { System.out.println(e instanceof NullPointerException ? e.getClass() : e); }
    }
    static void ints(int[] a, int from, Object b, int to, int count) { System.arraycopy(a, from, b, to, count); }
    static void objects(Object[] a, Object[] b) { System.arraycopy(a, 0, b, 0, a.length); }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 4000; round++) exercise(TYPES[round % TYPES.length], random.nextInt(round % 5 == 0 ? 300 : 24));

        for (int round = 0; round < 150; round++) sort(round % 10 == 0 ? random.nextInt(3000) : round);
        for (Class<?> c : List.of(String[].class, int.class, List.class, Object.class, ArrayList.class)) System.out.println(ancestors(c));

        int[] four = {1, 2, 3, 4};
        String[] strings = {"a", "b", "c"};
        Point point = new Point();
        for (int i = 0; i < 30_000; i++) {
            ints(four, 0, four, 0, i & 3);
            objects(strings, i % 2 == 0 ? strings : new Object[3]);
            point.x++;
            point = point.copy();
        }
        System.out.println(point.flag + " " + point.x + " " + point.name + " " + point.y + " " + ((Labelled) new Labelled().copy()).label);
        int most = Integer.MAX_VALUE;
        for (int[] bad : new int[][] {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {3, 0, 2}, {0, 3, 2}, {5, 0, 0}, {4, 4, 0}, {most, 0, 2}, {1, 1, most}})
            attempt(() -> ints(four, bad[0], four, bad[1], bad[2]));
        for (Object bad : new Object[] {null, "", new long[4]}) attempt(() -> ints(four, 0, bad, 0, 1));
        attempt(() -> objects(new Object[] {"x", 1, "z"}, strings));
        attempt(() -> Arrays.fill(strings, 1, 2, 1));
        attempt(() -> Arrays.fill(four, 3, 2, 0));
        attempt(() -> Array.newInstance(void.class, 1));
        attempt(() -> Array.getLength(""));
        System.out.println(Arrays.toString(four) + Arrays.toString(strings));

        long[] huge = new long[5 << 20]; // copied in pieces
        for (int i = 0; i < huge.length; i += 1 << 19) huge[i] = huge[i + (1 << 19) - 1] = i + 1;
        copy(huge, 0, 1, huge.length - 1);
        copy(huge, 2, 0, huge.length - 2);
        for (int i = 1 << 19; i < huge.length; i += 1 << 19) check(huge[i - 1] == i + 1 && huge[i - 2] == i + 1 - (1 << 19) && huge[i] == 0, "long copy", huge);
    }
}
