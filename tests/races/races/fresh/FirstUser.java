package races.fresh;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

public final class FirstUser implements IntUnaryOperator {
    static int runs;
    static Thread initializer;

    static class Subject {
        static int value;
        final int copy = value;

        static {
            runs++;
            initializer = Thread.currentThread();
            for (int i = 0; i < 100; i++) Thread.onSpinWait();
            value = 42;
        }

        static int value() { return value; }
    }

    static final class Heir extends Subject {
        static final int INHERITED = value;
    }

    public int applyAsInt(int way) {
        try {
            return use(way) != 42 || runs != 1 ? 2 : initializer == Thread.currentThread() ? 1 : 0;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private static int use(int way) throws Throwable {
        return switch (way % 8) {
            case 0 -> Subject.value;
            case 1 -> Subject.value();
            case 2 -> new Subject().copy;
            case 3 -> Heir.INHERITED;
            case 4 -> Subject.class.getDeclaredField("value").getInt(null);
            case 5 -> (int) Subject.class.getDeclaredMethod("value").invoke(null);
            case 6 -> (int) MethodHandles.lookup().findStatic(Subject.class, "value", MethodType.methodType(int.class))
                    .invokeExact();
            default -> (int) MethodHandles.lookup().findStaticVarHandle(Subject.class, "value", int.class).get();
        };
    }
}
