// Math gives the same results before and after it is compiled: exact ones, or within one ulp of StrictMath's with Java's special cases.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=MathIntrinsics*::*
import java.util.Random;
import java.util.function.*;

public class MathIntrinsics {
    static final long[] WHOLE = {0, 1, -1, 7, -8, 46341, 3037000500L, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REAL = {0.0, -0.0, 1, -1, 2, 3, 10, 1e22, 0.5, -0.5, 0.49999999999999994, -0.49999999999999994, 0.49999997f, 2.5, -2.5, -1e-300, 0x1p52 - 0.5, 0x1p52 + 1,
        8388609, 2147483647.5, 0x1p63, Double.MIN_VALUE, -Double.MAX_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN};

    static long mix(long hash, long v) { return (Long.rotateLeft(hash, 7) ^ v) * 0x9E3779B97F4A7C15L + 1; }
    static long mix(long hash, double v) { return mix(hash, Double.doubleToLongBits(v)); }

    // Tame operands get the operation compiled, and the corners that do not throw come first, as a throw ends that code.
    static void whole(String label, LongBinaryOperator op) {
        long hash = 0;
        boolean[] throwing = new boolean[WHOLE.length * WHOLE.length];
        for (int pass = 0; pass < 3; pass++) {
            for (int i = 0; i < throwing.length; i++) {
                if (pass == 1 && throwing[i]) continue;
                try { hash = mix(hash, op.applyAsLong(WHOLE[i / WHOLE.length], WHOLE[i % WHOLE.length])); } catch (ArithmeticException e) { throwing[i] = true; hash++; }
            }
            for (int i = -4000; pass == 0 && i < 4000; i++) hash = mix(hash, op.applyAsLong(i, (i & 15) + 1));
        }
        System.out.println(label + " " + hash);
    }

    interface Real { long apply(double a, double b); }
    static void real(String label, Real op) {
        long hash = 0;
        for (int round = 0; round < 12; round++) for (double a : REAL) for (double b : REAL) hash = mix(hash, op.apply(a, b));
        System.out.println(label + " " + hash);
    }

    static boolean isClose(double actual, double strict) {
        return Double.compare(actual, strict) == 0 || strict != 0 && Double.isFinite(strict) && Math.abs(actual - strict) <= Math.ulp(strict);
    }

    static void approximate(String label, DoubleBinaryOperator op, DoubleBinaryOperator strict) {
        Random random = new Random(25);
        double[][] cases = new double[REAL.length * REAL.length + 300][];
        for (int i = 0; i < cases.length; i++) {
            boolean isCorner = i < REAL.length * REAL.length;
            double a = isCorner ? REAL[i / REAL.length] : random.nextGaussian() * 30, b = isCorner ? REAL[i % REAL.length] : random.nextInt(-40, 40) / 4.0;
            cases[i] = new double[] {a, b, op.applyAsDouble(a, b)};
            if (!isClose(cases[i][2], strict.applyAsDouble(a, b))) System.out.println(label + " is off for " + a + " and " + b);
        }
        for (int round = 0; round < 8; round++)
            for (double[] c : cases) if (Double.compare(op.applyAsDouble(c[0], c[1]), c[2]) != 0) System.out.println(label + " changed for " + c[0]);
    }

    public static void main(String[] args) {
        whole("addExact", (a, b) -> Math.addExact(a, b));
        whole("subtractExact", (a, b) -> Math.subtractExact(a, b));
        whole("multiplyExact", (a, b) -> Math.multiplyExact(a, b) + Math.multiplyExact(a, (int) b));
        whole("exact ints", (a, b) -> mix(Math.addExact((int) a, (int) b), Math.subtractExact((int) a, (int) b)) + Math.multiplyExact((int) a, (int) b));
        whole("steps", (a, b) -> mix(Math.incrementExact(a), Math.decrementExact((int) b)));
        whole("floors", (a, b) -> mix(mix(Math.floorDiv(a, b), Math.floorMod(a, b)), Math.floorMod(a, (int) b | 1)) + mix(Math.floorDiv((int) a, (int) b | 1), Math.floorMod((int) a, (int) b | 1)));
        whole("floors by constants", (a, b) -> mix(mix(Math.floorDiv(a, 8), Math.floorMod(a, 7L)), Math.floorMod((int) a, 16)) + Math.floorDiv((int) b, 7));
        whole("compare", (a, b) -> Long.compare(a, b) + 3 * Long.compareUnsigned(a, b) + 9 * Integer.compare((int) a, (int) b) + (Integer.compareUnsigned((int) a, (int) b) < 0 ? 27 : 0) + mix(Math.abs(a), Math.abs((int) b)));
        whole("bit gathering", (a, b) -> mix(mix(Long.compress(a, b), Long.expand(a, b)), Integer.compress((int) a, (int) b)) + Integer.expand((int) a, (int) b));
        real("remainder", (a, b) -> mix(mix(mix(0, a % b), (float) a % (float) b), a * 0.3 % (b * 0.1)));
        real("rounding", (a, b) -> mix(mix(mix(Math.round(a), Math.floor(a)), Math.ceil(a)), Math.rint(a)) + Math.round((float) a));
        real("min and max", (a, b) -> mix(mix(mix(mix(0, Math.min(a, b)), Math.max(a, b)), Math.min((float) a, (float) b)), Math.max((float) a, (float) b)));
        real("min and max of constants", (a, b) -> mix(mix(mix(mix(mix(mix(0, Math.min(a, 0.0)), Math.max(0.0, a)), Math.max(a, -0.0)), Math.min(2f, (float) a)), Math.max((float) a, 0f)), Math.max(a, Double.NaN)));
        real("fma", (a, b) -> mix(mix(mix(0, Math.fma(a, b, -a * b)), Math.fma((float) a, 0.1f, (float) b)), Math.fma(0.1, 10, -1) + Math.floor(-0.5)));
        approximate("sin", (a, b) -> Math.sin(a), (a, b) -> StrictMath.sin(a));
        approximate("cos", (a, b) -> Math.cos(a), (a, b) -> StrictMath.cos(a));
        approximate("tan", (a, b) -> Math.tan(a), (a, b) -> StrictMath.tan(a));
        approximate("exp", (a, b) -> Math.exp(a), (a, b) -> StrictMath.exp(a));
        approximate("log", (a, b) -> Math.log(a), (a, b) -> StrictMath.log(a));
        approximate("log10", (a, b) -> Math.log10(a), (a, b) -> StrictMath.log10(a));
        approximate("pow", (a, b) -> Math.pow(a, b), (a, b) -> StrictMath.pow(a, b));
        approximate("square", (a, b) -> Math.pow(a, 2), (a, b) -> a * a);
        double power = 1;
        for (int n = 0; n <= 22; n++, power *= 10) if (Math.log10(power) != n || Math.pow(10, n) != power) System.out.println("10^" + n + " is not exact");
        System.out.println(Math.pow(Double.longBitsToDouble(0x7ff0000000000001L), 0));
    }
}
