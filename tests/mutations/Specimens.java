import java.lang.annotation.*;
import java.util.function.IntUnaryOperator;

/**
 * Classes whose mutants are run: each static method that takes one int is called. They must name nothing that could do
 * harm or block, however a mutation combines it. All but Modern use only what version 45 has.
 */
class Specimens {
    static class Numbers {
        static final long BIG = 1L << 40;
        static double total = 0.5;

        static int ints(int n) { int a = n * 7 - 3, b = -a >> 2; return (a / (n | 1) % 5 ^ b << 3) + (byte) a + (char) b + (short) (a >>> 1); }
        static long longs(int n) { long a = n + BIG, b = a * a - 1; return a > b ? a / 3 & b : (a ^ b) >>> n | -a % 7; }
        static double reals(int n) { float f = n / 3f; double d = f * 2.5 - n; return f < d ? (long) d + f % 2 : (total += -d / (int) f); }
        static int loops(int n) { int sum = 0; for (int i = 0; i < n; i++) for (int j = i; j > 0; j -= 2) sum += i * j + 1000; return sum; }
        static int dense(int n) { switch (n) { case 0: n += 300; case 1: return n; case 2: n--; break; case 3: return 9; } return -n; }
        static int sparse(int n) { switch (n) { case -1000: return 1; case 3: return 2; case 70000: return 3; default: return 4; } }
        static long shuffles(int n) { long[] a = {n, 2}; int[] b = {n}; long x = a[0]++ + (a[1] += 5), y; int i = b[0]--; x = y = x + i; return x * y; }
    }

    static class Arrays {
        static int small(int n) { byte[] b = new byte[4]; char[] c = {'a', 'b'}; short[] s = {1}; boolean[] z = {n > 0}; b[n] = (byte) c[1]; return z[0] ? b[3] + s[0] : b.length; }
        static double wide(int n) { double[][] d = new double[2][n]; float[] f = {n, 1}; d[1][0] = f[1]; return d[1][n - 1] + f[0]; }
        static int objects(int n) { Object[] o = n > 1 ? new String[2] : new Object[2]; o[0] = "x"; o[1] = new int[n]; return ((int[]) o[1]).length; }
        static int copies(int n) { int[] a = {1, n, 3}; Object o = a.clone(); return o instanceof int[] ? ((int[]) o)[1] : -1; }
    }

    interface Sized { int size(); }

    static class Base {
        protected long weight = 3;
        int twice(int n) { return 2 * n; }
    }

    static class Shapes extends Base implements Sized {
        static Shapes last;
        final int side;
        Shapes next;

        Shapes(int side) { this(side > 2 ? side : 2, null); }
        Shapes(int side, Shapes next) { this.side = side; this.next = next; last = this; }
        public int size() { return next == null ? side : side + next.size(); }
        @Override int twice(int n) { return super.twice(n) + own(); }
        private int own() { return (int) weight++; }

        static int chain(int n) { Sized s = new Shapes(n, new Shapes(n < 0 ? 1 : n + 1)); return s.size(); }
        static int calls(int n) { Base b = n > 0 ? new Shapes(n) : new Base(); return b.twice(n) + (b == last ? 1 : 0); }
        static int recurses(int n) { return n < 2 ? 1 : n * recurses(n - 1); }
    }

    static class Handlers {
        static int count;

        static int caught(int n) { try { return 6 / n; } catch (ArithmeticException e) { return -1; } finally { count++; } }
        static int nested(int n) {
            long r = 0;
            for (int i = 0; i < 3; i++)
                try {
                    try { if (i == n) throw new IllegalStateException(); r += new int[2][i].length; } finally { r *= 2; }
                } catch (IllegalStateException | NullPointerException e) { r--; }
            return (int) r;
        }
        static int locks(int n) { Object a = new Object(), b = new int[1]; synchronized (a) { synchronized (b) { n = 12 / n; } } return n; }
        static synchronized int locked(int n) throws Exception { if (n == 3) throw new Exception(); return n; }
    }

    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER})
    @interface Note { String value() default "none"; int[] numbers() default {1, 2}; }

    sealed interface Figure permits Modern { default int corners() { return 4; } }

    @Note("class") record Modern<T extends Comparable<T>>(@Note int side, T label) implements Figure {
        @Note(numbers = 3) static int lambda(@Note int n) { IntUnaryOperator f = x -> x + n, g = Modern::pattern; return g.applyAsInt(f.applyAsInt(1)); }
        static int pattern(int n) {
            Object o = n > 1 ? new Modern<>(n, "m") : "text";
            return switch (o) { case Modern<?> m when m.side > 3 -> m.corners(); case String s -> s.length(); default -> 0; };
        }
        static int joined(int n) { return ("n=" + n + 'c' + 2L * n).length(); }
        static boolean same(int n) { Modern<String> m = new Modern<>(n, "a"); return m.equals(new Modern<>(3, "a")); }
    }
}
