// flags: -Xmx64m -Xbatch
// Compiled code keeps the promises of java.lang.ref, although it sees through objects and hoists loads.
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.function.BooleanSupplier;

public class HotReferences {
    static final int ROUNDS = 30_000;
    static final AtomicInteger finalized = new AtomicInteger(), cleaned = new AtomicInteger();
    static final Cleaner cleaner = Cleaner.create();
    static Object strong;
    static Reference<Object> watched;

    static final class Mortal {
        final int value;

        Mortal(int value) { this.value = value; }

        @Override @SuppressWarnings("removal")
        protected void finalize() { finalized.incrementAndGet(); }
    }

    static void elsewhere(Runnable body) throws InterruptedException {
        Thread thread = new Thread(body);
        thread.start();
        thread.join();
    }

    static boolean collectUntil(BooleanSupplier done) throws InterruptedException {
        for (int i = 0; i < 500 && !done.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(10);
        }
        return done.getAsBoolean();
    }

    static int neverEscapes(int value) {
        return new Mortal(value).value;
    }

    static boolean survivesUpToItsFence(boolean collect) {
        Object object = new Object();
        Reference<Object> weak = new WeakReference<>(object);
        if (collect) System.gc();
        boolean survives = !weak.refersTo(null);
        Reference.reachabilityFence(object);
        return survives;
    }

    static boolean clears(Object referent) {
        Reference<Object> soft = new SoftReference<>(referent), phantom = new PhantomReference<>(referent, null);
        boolean before = soft.get() == referent && phantom.get() == null && phantom.refersTo(referent);
        soft.clear();
        phantom.clear();
        return before && soft.get() == null && phantom.refersTo(null);
    }

    public static void main(String[] args) throws Exception {
        elsewhere(() -> { for (int i = 0; i < ROUNDS; i++) neverEscapes(i); });
        // The threads that finalize and clean may each still point at the last few.
        System.out.println("finalized: " + collectUntil(() -> finalized.get() > ROUNDS - 10));
        elsewhere(() -> { for (int i = 0; i < ROUNDS; i++) cleaner.register(new Object(), cleaned::incrementAndGet); });
        System.out.println("cleaned: " + collectUntil(() -> cleaned.get() > ROUNDS - 10));

        boolean holds = true;
        for (int i = 0; i < ROUNDS; i++) holds &= survivesUpToItsFence(i % 3000 == 0) && clears(new Object());
        System.out.println("fences and clearing: " + holds);

        elsewhere(() -> watched = new WeakReference<>(strong = new Object()));
        Thread spinner = new Thread(() -> {
            Reference<Object> reference = watched;
            while (!reference.refersTo(null)) {}
        });
        spinner.setDaemon(true);
        spinner.start();
        Thread.sleep(300);
        strong = null;
        System.out.println("a loop sees the clearing: " + collectUntil(() -> !spinner.isAlive()));

        Map<Object, byte[]> weakKeys = new WeakHashMap<>();
        List<Reference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) weakKeys.put(new Object(), new byte[5000]);
        for (int i = 0; i < ROUNDS; i++) cache.add(new SoftReference<>(new byte[5000]));
        for (int i = 0; i < 3000; i++) ByteBuffer.allocateDirect(50_000);
        System.out.println("weak keys, soft values and direct buffers of twice the heap each fit");
    }
}
