// What the graph builder concludes from fresh objects, type switches and early exits must hold when objects are
// aliased, changed in loops or by reflection, and when new classes arrive.
import java.lang.reflect.Field;
import java.util.function.IntUnaryOperator;

public class CallerContext {
    static final class Link {
        final IntUnaryOperator step;
        Link next;
        int value;
        byte small;

        Link(IntUnaryOperator step, Link next) {
            this.step = step;
            this.next = next;
        }
    }

    static final IntUnaryOperator TWICE = n -> 2 * n;
    static final Link CONSTANT = new Link(TWICE, null);
    static Field stepField;
    static Link published;

    static int chain(int n) {
        Link first = new Link(x -> x + n, new Link(TWICE, new Link(x -> x ^ 5, null)));
        int result = n;
        for (Link link = first; link != null; link = link.next) {
            result = link.step.applyAsInt(result);
        }
        return result;
    }

    static int aliases(int n) {
        Link a = new Link(null, null);
        Link b = new Link(null, null);
        a.value = 1;
        b.value = 2;
        ((n & 1) == 0 ? a : b).value = 7;

        Link inner = new Link(null, null);
        Link outer = new Link(null, null);
        inner.value = 3;
        for (int i = 0; i < (n & 3); i++) {
            if (outer.next != null) {
                outer.next.value += 10;
            }
            outer.next = inner;
        }

        Link shared = new Link(null, null);
        Link holder = new Link(null, shared);
        published = holder;
        published.next.value = n;

        Link element = new Link(null, null);
        Link[] array = {a, element};
        array[n & 1].small = (byte) n;

        Link once = new Link(null, null);
        if ((n & 4) == 0) {
            once.value = 9;
        }
        return a.value + 3 * b.value + 5 * inner.value + 7 * shared.value + 11 * element.small + once.value;
    }

    // From the second iteration on, the holder is shared, and so is whatever is stored in it.
    static int sharedLater(int n) {
        Link holder = new Link(null, null);
        int sum = 0;
        published = null;
        for (int i = 0; i < (n & 3); i++) {
            Link held = new Link(null, null);
            held.value = 1;
            holder.next = held;
            if (published != null) {
                published.next.value = n;
            }
            sum += held.value;
            published = holder;
        }
        return sum;
    }

    static int changedFinal(int n, boolean changes) throws IllegalAccessException {
        Link link = new Link(TWICE, null);
        if (changes) {
            stepField.set(link, (IntUnaryOperator) x -> -x);
        }
        return link.step.applyAsInt(n) + CONSTANT.step.applyAsInt(n);
    }

    interface Op {
        default int of(int n) {
            return n + 1;
        }
    }

    record First() implements Op {}

    record Second() implements Op {}

    record Times(int factor) implements Op {
        public int of(int n) {
            return n * factor;
        }
    }

    record Negate() implements Op {
        public int of(int n) {
            return -n;
        }
    }

    record Late() implements Op {
        public int of(int n) {
            return n >> 1;
        }
    }

    static class Base {}

    static class Derived extends Base {
        static Object make() {
            return new Derived();
        }
    }

    static int dispatch(Op op, Object tested, int n) {
        return op.of(n) + (tested instanceof Base ? 1 : 0);
    }

    static int ignored(int[] table, int index, int divisor) {
        int progress = 0;
        try {
            try {
                progress = table[index];
                return progress / divisor;
            } catch (ArithmeticException e) {
                return -progress;
            } catch (NullPointerException e) {
                return e.getClass().getName().length();
            }
        } catch (IndexOutOfBoundsException e) {
            return progress - 100;
        }
    }

    static int visits;

    static int walk(int[] limits, int n) {
        if (n <= limits[0]) {
            return n;
        }
        visits++;
        return walk(limits, n - 1) + walk(limits, n - 3);
    }

    public static void main(String[] args) throws Exception {
        stepField = Link.class.getDeclaredField("step");
        stepField.setAccessible(true);
        Op[] ops = {new First(), new Times(3), new Second(), new Negate()};
        Object[] tested = {new Base(), "text", null};
        int[] table = {4, 9, 16};
        int[] limits = {0};
        long[] sums = new long[7];
        for (int n = 0; n < 24_000; n++) {
            if (n == 22_000) {
                stepField.set(CONSTANT, (IntUnaryOperator) x -> x + 1);
                ops[2] = new Late();
                tested[2] = Derived.make();
            }
            sums[0] += chain(n);
            sums[1] += aliases(n);
            sums[2] += changedFinal(n, n % 1000 == 0);
            sums[3] += dispatch(ops[n % 4], tested[n % 3], n);
            sums[4] += ignored(n % 97 == 0 ? null : table, n % 4, n % 5);
            sums[5] += walk(limits, n % 5);
            sums[6] += sharedLater(n);
        }
        for (long sum : sums) {
            System.out.println(sum);
        }
        System.out.println(visits);
    }
}
