// flags: -Xmx32m -Xmn2m
// The order in which the four kinds of reference give way. Garbage is made on threads that have ended, so that no
// stack holds it.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.BooleanSupplier;

public class ReferenceKinds {
    static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    static final Semaphore finalized = new Semaphore(0);
    static volatile Object sink;
    static volatile Lazarus revived;
    static Reference<Object> weak, soft, phantom, weakToPart;

    static final class Lazarus implements Cloneable {
        final int[] part = {42};

        @Override @SuppressWarnings("removal")
        protected void finalize() { revived = this; finalized.release(); }

        Lazarus copy() {
            try { return (Lazarus) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); }
        }
    }

    static void elsewhere(Runnable body) throws InterruptedException {
        Thread thread = new Thread(body);
        thread.start();
        thread.join();
    }

    static boolean collectUntil(BooleanSupplier done) throws InterruptedException {
        for (int i = 0; i < 200; i++) {
            System.gc();
            if (done.getAsBoolean()) return true;
            Thread.sleep(10);
        }
        return false;
    }

    static void churn() {
        for (int i = 0; i < 2000; i++) sink = new byte[8000];
    }

    public static void main(String[] args) throws Exception {
        System.gc();
        elsewhere(() -> weak = new WeakReference<>(new Object(), queue));
        churn();
        System.out.println("allocation alone clears a young weak reference: " + (queue.remove(10_000) == weak));

        Object[] holder = new Object[1];
        elsewhere(() -> weak = new WeakReference<>(holder[0] = new Object(), queue));
        churn();
        System.gc();
        System.out.println("a weak reference follows its referent: " + (weak.get() == holder[0]));

        elsewhere(() -> {
            Object object = new Object();
            soft = new SoftReference<>(object);
            weak = new WeakReference<>(object);
        });
        churn();
        System.gc();
        System.out.println("a fresh soft reference keeps a weak one: " + !weak.refersTo(null));
        try { sink = new byte[40 << 20]; } catch (OutOfMemoryError e) { System.out.println(e.getMessage()); }
        System.out.println("both are cleared before that error: " + soft.refersTo(null) + " " + weak.refersTo(null));

        elsewhere(() -> {
            Lazarus lazarus = new Lazarus();
            weak = new WeakReference<>(lazarus);
            weakToPart = new WeakReference<>(lazarus.part);
            phantom = new PhantomReference<>(lazarus, queue);
        });
        System.out.println("finalized: " + collectUntil(finalized::tryAcquire));
        elsewhere(() -> System.out.println("revived intact: " + revived.part[0]));
        System.out.println("weak references went first: " + weak.refersTo(null) + " " + weakToPart.refersTo(null));
        System.gc();
        System.out.println("the phantom waits: " + !phantom.refersTo(null));

        elsewhere(() -> { revived.copy(); revived = null; });
        System.out.println("then it is enqueued: " + collectUntil(() -> queue.poll() == phantom));
        System.out.println("a clone is finalized too: " + collectUntil(finalized::tryAcquire));
        System.out.println("nothing is finalized twice: " + !finalized.tryAcquire(50, TimeUnit.MILLISECONDS));

        elsewhere(() -> weak = new WeakReference<>(("interned " + args.length).intern()));
        System.out.println("the intern table is weak: " + collectUntil(() -> weak.refersTo(null)));
    }
}
