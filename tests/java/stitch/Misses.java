import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Each method is stitched on tame inputs, and then meets what its profile has not seen. */
public class Misses {
    static final int WARM = 1000;
    static int effects;

    static class Buffer {
        int[] items = new int[4];
        int count;

        int get(int i) { return items[i]; }
        void add(int item) { items[count++] = item; }
        int share(int parts) { return count / parts; }
        int lengthOr(int[] other) { return other == null ? -1 : other.length; }
    }

    static int countThenCast(Object object) {
        effects++;
        return ((String) object).length();
    }

    static int use(Buffer buffer, int index, int parts, Object text) {
        buffer.add(7);
        return buffer.get(index) + buffer.share(parts) + countThenCast(text);
    }

    /** An inlined callee has its frame in a trace, and its effects happen once. */
    static void inlinedCalleesThrow() {
        Buffer buffer = new Buffer();
        for (int i = 0; i < WARM; i++) {
            buffer.count = 0;
            use(buffer, 0, 1, "a");
        }
        for (IntSupplier call : new IntSupplier[] {
                () -> use(buffer, 4, 1, "a"), () -> use(buffer, 0, 0, "a"), () -> use(buffer, 0, 1, 5),
                () -> use(buffer, 0, 1, "a"), () -> use(null, 0, 1, "a")}) {
            try {
                System.out.println(call.getAsInt());
            } catch (RuntimeException e) {
                System.out.println(e.getClass().getSimpleName() + " at " + e.getStackTrace()[0] + ", count "
                    + buffer.count + ", effects " + effects);
            }
        }
    }

    static void opaque() {
        for (int i = 0; i < 2; i++)
            effects++;
    }

    /** What the usual path has learnt of null must not hold for the interpreter's path. */
    static int afterTests(Buffer buffer, Object object, int[] other) {
        int[] array = (int[]) object;
        int sum = buffer.lengthOr(other);
        opaque();
        return sum + array.length + other.length;
    }

    static void nullsComeLate() {
        Buffer buffer = new Buffer();
        for (int i = 0; i < WARM; i++)
            afterTests(buffer, buffer.items, buffer.items);
        int thrown = 0;
        for (int i = 0; i < WARM; i++) {
            try {
                afterTests(buffer, i % 2 == 0 ? null : buffer.items, i % 3 == 0 ? null : buffer.items);
            } catch (NullPointerException e) {
                thrown++;
            }
        }
        System.out.println(thrown + " null pointers");
    }

    static int choose(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1;
            case -1 -> 2;
            case 0, 1 -> 3;
            case 2 -> 4;
            case 1000 -> 5;
            case Integer.MAX_VALUE -> 6;
            default -> 7;
        };
    }

    static void switchesGrow() {
        int[] keys = {0, Integer.MAX_VALUE, 3, 2, Integer.MIN_VALUE, 999, 1, -1, 1000, 1001, -2,
            Integer.MIN_VALUE + 1, Integer.MAX_VALUE - 1};
        for (int seen = 1; seen <= keys.length; seen++) {
            long sum = 0;
            for (int i = 0; i < 4 * WARM; i++)
                sum = sum * 31 + choose(keys[i % seen]);
            System.out.println(seen + " keys: " + sum);
        }
    }

    /** More classes than a profile has room for, and more calls than its counts have. */
    static void receiversGrow() {
        int captured = effects;
        IntUnaryOperator[] operators = {x -> x + 1, x -> x * 3, x -> x ^ captured, x -> -x, x -> x >>> 1, x -> ~x,
            x -> x | 8, x -> x % 7, Math::abs, Integer::reverse, Integer::bitCount, x -> x - captured, x -> x * x,
            x -> Float.floatToRawIntBits(x), x -> choose(x) + x};
        for (int seen = 1; seen <= operators.length; seen += 2) {
            int sum = 0;
            for (int i = 0; i < 40 * WARM; i++)
                sum += operators[i % seen].applyAsInt(sum + i);
            System.out.println(seen + " receivers: " + sum);
        }
    }

    static Supplier<String> capture(String text, long number, double fraction) {
        return () -> text + number + fraction;
    }

    static Runnable constant() {
        return () -> effects++;
    }

    static void lambdasAreMade() {
        Supplier<String> previous = null;
        int fresh = 0, same = 0;
        for (int i = 0; i < 100 * WARM; i++) {
            Supplier<String> made = capture("n", i, i / 2.0);
            fresh += made != previous ? 1 : 0;
            same += constant() == constant() ? 1 : 0;
            previous = made;
        }
        System.out.println(fresh + " " + same + " " + previous.get());
    }

    public static void main(String[] args) {
        inlinedCalleesThrow();
        nullsComeLate();
        switchesGrow();
        receiversGrow();
        lambdasAreMade();
    }
}
