// Prints the bytes that each pattern allocates per iteration once it is warm, as "NAME BYTES".
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

public final class Patterns {
    private static final int ITERATIONS = 1000; // in one call of a pattern
    private static final int CALLS = 20; // in one measurement
    private static final long DEFAULT_WARM_UP_MILLIS = 1000;

    record Point(int x, int y) {
        Point plus(Point o) { return new Point(x + o.x, y + o.y); }
    }

    record Match(int index, int score) {}

    sealed interface Result {}
    record Success(int value) implements Result {}
    record Failure(int code) implements Result {}

    static final class Counter {
        private int count;

        synchronized void add(int amount) { count += amount; }
    }

    private static final Map<Integer, String> NAMES = new HashMap<>();
    private static Object kept;
    private static long checksum;

    /** An object that is kept on one iteration in 500. */
    static long rareEscape() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            Point point = new Point(i, i >> 1);
            if (i % 500 == 499) {
                kept = point;
            }
            sum += point.x() * point.y();
        }
        return sum;
    }

    /** The same while the object is locked. */
    static long rareEscapeLocked() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            Counter counter = new Counter();
            synchronized (counter) {
                counter.add(i);
                if (i % 500 == 499) {
                    kept = counter;
                }
                sum += counter.count;
            }
        }
        return sum;
    }

    /** An immutable accumulator. */
    static long accumulator() {
        Point sum = new Point(0, 0);
        for (int i = 0; i < ITERATIONS; i++) {
            sum = sum.plus(new Point(i, 1));
        }
        return sum.x() + sum.y();
    }

    /** A boxed accumulator. */
    static long boxedSum() {
        Long sum = 0L;
        for (int i = 0; i < ITERATIONS; i++) {
            sum += i;
        }
        return sum;
    }

    /** The best candidate so far, or null. */
    static long bestSoFar() {
        Match best = null;
        for (int i = 0; i < ITERATIONS; i++) {
            int score = i + i % 7;
            if (best == null || score > best.score()) {
                best = new Match(i, score);
            }
        }
        return best.index();
    }

    private static Optional<Point> find(int n) {
        return n % 3 == 0 ? Optional.empty() : Optional.of(new Point(n, 2));
    }

    /** An Optional that is sometimes empty. */
    static long optional() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            sum += find(i).map(Point::x).orElse(0);
        }
        return sum;
    }

    private static Result check(int n) {
        return n % 3 == 0 ? new Failure(n) : new Success(n);
    }

    /** One of two records, taken apart at once. */
    static long eitherResult() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            Result result = check(i);
            if (result instanceof Success success) {
                sum += success.value();
            } else if (result instanceof Failure failure) {
                sum -= failure.code();
            }
        }
        return sum;
    }

    /** A small table, read at a variable index. */
    static long smallArray() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            int[] steps = {i, -i, 2 * i, 1};
            sum += steps[i & 3];
        }
        return sum;
    }

    /** A look-up with a key that is boxed for it. */
    static long boxedKey() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            sum += NAMES.containsKey(i + 1000) ? 1 : 0;
        }
        return sum;
    }

    /** One of two capturing lambdas. */
    static long chosenLambda() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            int step = i;
            IntUnaryOperator move = i % 3 == 0 ? n -> n + step : n -> n - step;
            sum += move.applyAsInt(7);
        }
        return sum;
    }

    /** A short list and its iterator. */
    static long shortList() {
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            for (Point point : List.of(new Point(i, 1), new Point(2, i))) {
                sum += point.x() * point.y();
            }
        }
        return sum;
    }

    private static long call(String pattern) {
        return switch (pattern) {
            case "rareEscape" -> rareEscape();
            case "rareEscapeLocked" -> rareEscapeLocked();
            case "accumulator" -> accumulator();
            case "boxedSum" -> boxedSum();
            case "bestSoFar" -> bestSoFar();
            case "optional" -> optional();
            case "eitherResult" -> eitherResult();
            case "smallArray" -> smallArray();
            case "boxedKey" -> boxedKey();
            case "chosenLambda" -> chosenLambda();
            default -> shortList();
        };
    }

    private static double bytesPerIteration(ThreadMXBean threads, String pattern) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < CALLS; i++) {
            checksum += call(pattern);
        }
        return (double) (threads.getCurrentThreadAllocatedBytes() - before) / (CALLS * ITERATIONS);
    }

    /** The argument is the warm-up for each pattern, in milliseconds. With -Xbatch, 0 will do. */
    public static void main(String[] args) {
        long warmUpMillis = args.length > 0 ? Long.parseLong(args[0]) : DEFAULT_WARM_UP_MILLIS;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < ITERATIONS; i += 2) {
            NAMES.put(i + 1000, "name" + i);
        }
        for (String pattern : List.of("rareEscape", "rareEscapeLocked", "accumulator", "boxedSum", "bestSoFar",
                "optional", "eitherResult", "smallArray", "boxedKey", "chosenLambda", "shortList")) {
            long end = System.currentTimeMillis() + warmUpMillis;
            for (int round = 0; round < 20 || System.currentTimeMillis() < end; round++) {
                bytesPerIteration(threads, pattern);
            }
            System.out.println(pattern + " " + Math.round(bytesPerIteration(threads, pattern) * 10) / 10.0);
        }
    }
}
