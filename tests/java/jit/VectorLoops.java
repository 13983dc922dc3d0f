// Loops that GCC may vectorise keep Java's meaning where C's is looser, and see what other kinds of access have written.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05 -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,VectorLoops::lineIfAsked
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongSupplier;

public class VectorLoops {
    static final int N = 203;
    static final int[] WHOLE = {0, 1, -1, 31, 32, 33, 65, -7, Integer.MIN_VALUE, Integer.MAX_VALUE, 0x12345678};
    static final int[] DIVISORS = {1, 2, 7, 31, 0x12345678, 1 << 30, Integer.MAX_VALUE};
    static final double[] REAL = {0.0, -0.0, 0.1, -2.5, 1 + 0x1p-30, 1e16, 3e9, -3e19, Double.MIN_VALUE, 1 / 0.0, Double.NaN};
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    static int[] a = new int[N], b = new int[N], ints = new int[N];
    static double[] x = new double[N], y = new double[N], reals = new double[N];
    static float[] floats = new float[N];
    static byte[] bytes = new byte[N];

    static long overflow() {
        for (int i = 0; i < N; i++) ints[i] = (a[i] + b[i] > a[i] ? 1 : 2) + Math.abs(a[i]) * b[i] + a[i] * 2 / 2;
        return 0;
    }

    static long shifts() {
        for (int i = 0; i < N; i++) ints[i] = a[i] << b[i] ^ a[i] >> b[i] + 1 ^ a[i] >>> -b[i];
        for (int i = 0; i < N; i++) bytes[i] = (byte) ((byte) a[i] >>> 3);
        return 0;
    }

    static long division() {
        for (int i = 0; i < N; i++) ints[i] = a[i] / 7 + a[i] % -8 + a[i] / Integer.MIN_VALUE;
        long sum = 0;
        for (int i = 0; i < N; i++) sum += a[i] / (b[i] | 1);
        for (int k = 0; k < DIVISORS.length; k++) {
            int divisor = DIVISORS[k];
            for (int i = 0; i < N; i++) sum = sum * 31 + (a[i] - i / 100) / divisor * 7L + (a[i] + i % 3) % divisor;
        }
        return sum;
    }

    static long conversions() {
        for (int i = 0; i < N; i++) ints[i] = (int) x[i] + (int) ((long) y[i] >> 20);
        for (int i = 0; i < N; i++) floats[i] = (float) x[i] + a[i];
        for (int i = 0; i < N; i++) ints[i] += (int) -floats[i] ^ (int) y[i];
        for (int i = 0; i < N; i++) reals[i] = Math.sqrt(x[i]);
        long signs = 0;
        for (int i = 0; i < N; i++)
            signs += Double.doubleToRawLongBits((int) -x[i]) >>> 63 | Double.doubleToRawLongBits((long) -y[i]) >>> 63 << 16;
        return signs;
    }

    static long rounding() {
        for (int i = 0; i < N; i++) reals[i] = x[i] * y[i] - 1;
        float sum = 0;
        for (int i = 0; i < N; i++) sum += a[i] * 0.1f;
        return Float.floatToIntBits(sum);
    }

    static long extremes() {
        for (int i = 0; i < N; i++) reals[i] = x[i] < y[i] ? x[i] : y[i];
        for (int i = 0; i < N; i++) floats[i] = (float) (Math.max(x[i], y[i]) / (x[i] >= y[i] ? 1 : -2));
        double least = 0.0;
        for (int i = 0; i < N; i++) least = x[i] <= least && x[i] > -1 ? x[i] : least;
        return Double.doubleToLongBits(least);
    }

    static long otherAccesses() {
        long sum = 0;
        for (int i = 0; i < N - 4; i++) {
            bytes[i + 1] = (byte) i;
            WORDS.set(bytes, i, (int) WORDS.get(bytes, i) * 3);
            sum += bytes[i + 1];
        }
        int[] fresh = new int[N];
        for (int i = 0; i < N; i++) ints[i] = fresh[i] + i;
        System.arraycopy(a, 0, fresh, 1, 9);
        Arrays.fill(ints, 0, 9, 5);
        for (int i = 0; i < N; i++) sum += fresh[i] * 3L + ints[i];
        return sum;
    }

    static int lineIfAsked(boolean asked) {
        return asked ? new Throwable().getStackTrace()[1].getLineNumber() : 0;
    }

    // GCC would merge the two calls, and with them their places in a stack trace.
    static int likeCalls(int side, boolean asked) {
        if (side == 0)
            return lineIfAsked(asked);
        return lineIfAsked(asked);
    }

    static void check(String name, LongSupplier body) {
        long result = 0;
        for (int i = 0; i < 500; i++) result = body.getAsLong();
        System.out.println(name + " " + result + " " + Arrays.hashCode(ints) + " " + Arrays.hashCode(reals) + " "
                + Arrays.hashCode(floats) + " " + Arrays.hashCode(bytes));
    }

    public static void main(String[] args) {
        for (int i = 0; i < N; i++) {
            a[i] = WHOLE[i % WHOLE.length];
            b[i] = WHOLE[i / WHOLE.length % WHOLE.length];
            x[i] = REAL[i % REAL.length];
            y[i] = REAL[i / REAL.length % REAL.length];
        }
        check("overflow", VectorLoops::overflow);
        check("shifts", VectorLoops::shifts);
        check("division", VectorLoops::division);
        check("conversions", VectorLoops::conversions);
        check("rounding", VectorLoops::rounding);
        check("extremes", VectorLoops::extremes);
        check("other accesses", VectorLoops::otherAccesses);
        for (int i = 0; i < 3000; i++) likeCalls(i & 1, i % 50 < 2);
        System.out.println("lines apart " + (likeCalls(1, true) - likeCalls(0, true)));
    }
}
