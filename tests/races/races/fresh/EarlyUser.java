package races.fresh;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

/** Each way to use Subject must wait for its initialiser by itself. A VarHandle is left out: the class library lets it
 * through for good once the initialising thread has used it. */
public final class EarlyUser implements Runnable, Callable<Boolean> {
    static final int WAY = ThreadLocalRandom.current().nextInt(8);
    static final CountDownLatch HOT = new CountDownLatch(1);
    static final Field FIELD;
    static final Method METHOD;
    static final Constructor<Subject> CONSTRUCTOR;
    static final MethodHandle HANDLE;
    static volatile boolean isInitialized;
    static int sum;

    static {
        try {
            FIELD = Subject.class.getDeclaredField("value");
            METHOD = Subject.class.getDeclaredMethod("nothing");
            CONSTRUCTOR = Subject.class.getDeclaredConstructor();
            HANDLE = MethodHandles.lookup().findStatic(Subject.class, "nothing", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final class Subject {
        static int value;

        static {
            for (int i = 0; i < 2000; i++) use();
            HOT.countDown();
            for (int i = 0; i < 2000; i++) use();
            Thread.yield();
            isInitialized = true;
        }

        static void nothing() {}
    }

    static void use() {
        try {
            switch (WAY) {
                case 0 -> sum += Subject.value;
                case 1 -> Subject.value = 1;
                case 2 -> Subject.nothing();
                case 3 -> new Subject();
                case 4 -> FIELD.getInt(null);
                case 5 -> METHOD.invoke(null);
                case 6 -> CONSTRUCTOR.newInstance();
                default -> { HANDLE.invokeExact(); }
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public void run() { Subject.nothing(); }

    public Boolean call() throws InterruptedException {
        HOT.await();
        use();
        return isInitialized;
    }
}
