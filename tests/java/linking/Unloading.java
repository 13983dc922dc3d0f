// flags: -XX:+VerifyHeap
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Each way of reaching a class keeps its loader, with its statics and constants, and no longer than it lasts. */
public class Unloading {
    public static class Guest {
        static int[] state = {41};

        @Override public String toString() { return "guest " + ++state[0]; }
        public static Throwable fail() { return new Error(); }
        public static void stay(Semaphore arrived, Semaphore leave) { arrived.release(); leave.acquireUninterruptibly(); }
    }

    static class Host extends ClassLoader {
        ClassLoader friend;

        Host() { super(null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (friend != null) return friend.loadClass(name);
            try (var in = Unloading.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) { throw new ClassNotFoundException(name); }
        }
    }

    interface Link { Object to(Class<?> guest) throws Exception; }

    static final String GUEST = "Unloading$Guest";
    static Object held;
    static WeakReference<ClassLoader> loader;

    /** A thread that has ended leaves nothing behind on a stack. */
    static void apart(java.util.concurrent.Callable<?> action) throws Exception {
        var task = new java.util.concurrent.FutureTask<>(action);
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        task.get();
    }

    static boolean collected(int tries) throws InterruptedException {
        for (; tries > 0 && !loader.refersTo(null); tries--) {
            System.gc();
            Thread.sleep(5);
        }
        return loader.refersTo(null);
    }

    static void check(String label, Link link, Function<Object, Object> use) throws Exception {
        apart(() -> {
            Class<?> guest = Class.forName(GUEST, true, new Host());
            loader = new WeakReference<>(guest.getClassLoader());
            held = link.to(guest);
            return null;
        });
        System.out.print(label + ": kept " + !collected(3));
        apart(() -> System.out.append(", " + use.apply(held)));
        held = null;
        System.out.println(", then collected " + collected(200));
    }

    public static void main(String[] args) throws Exception {
        check("instance", guest -> guest.getConstructor().newInstance(), Object::toString);
        check("empty array", guest -> Array.newInstance(guest, 0), array -> array.getClass().getName());
        check("mirror", guest -> guest, Object::toString);
        check("backtrace", guest -> guest.getMethod("fail").invoke(null), e -> ((Throwable) e).getStackTrace()[0].getClassName());
        check("initiating loader", guest -> {
            Host other = new Host();
            other.friend = guest.getClassLoader();
            Class.forName(GUEST, false, other);
            other.friend = null;
            return other;
        }, other -> other.getClass().getName());
        check("frame", guest -> {
            Semaphore arrived = new Semaphore(0), leave = new Semaphore(0);
            Object[] method = {guest.getMethod("stay", Semaphore.class, Semaphore.class)};
            new Thread(() -> {
                try { ((java.lang.reflect.Method) method[0]).invoke(method[0] = null, arrived, leave); }
                catch (ReflectiveOperationException e) { throw new AssertionError(e); }
            }).start();
            arrived.acquire();
            return leave;
        }, leave -> { ((Semaphore) leave).release(); return "released"; });
    }
}
