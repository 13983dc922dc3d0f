// Compiled locking: nested, deep, contended by platform and virtual threads, hashed while held, and left by exceptions.
import java.util.ArrayList;
import java.util.List;

public class HotLocks {
    static final class Counter {
        long value;

        synchronized void add() { value++; }

        synchronized void addTwice() { add(); add(); }

        synchronized void addSlowly() {
            long old = value;
            for (long end = System.nanoTime() + 150_000; System.nanoTime() < end; ) {
                Thread.onSpinWait();
            }
            value = old + 1;
        }

        synchronized void addAndThrow(RuntimeException e) { value++; throw e; }
    }

    static int holdAll(Object[] locks, int index) {
        if (index == locks.length) {
            int held = 0;
            for (Object lock : locks) {
                held += Thread.holdsLock(lock) ? 1 : 0;
            }
            return held;
        }
        synchronized (locks[index]) {
            synchronized (locks[index / 2]) {
                return holdAll(locks, index + 1);
            }
        }
    }

    static void work(Counter counter) {
        RuntimeException failure = new RuntimeException();
        for (int i = 0; i < 60_000; i++) {
            counter.addTwice();
            if (i % 1000 == 0) {
                counter.addSlowly();
                try {
                    counter.addAndThrow(failure);
                } catch (RuntimeException e) {
                    counter.add();
                }
            }
        }
    }

    static long contend(Thread.Builder... builders) throws InterruptedException {
        Counter counter = new Counter();
        List<Thread> threads = new ArrayList<>();
        for (Thread.Builder builder : builders) {
            threads.add(builder.start(() -> work(counter)));
            threads.add(builder.start(() -> work(counter)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return counter.value;
    }

    /** One thread locks alone for long enough to do so without atomics, and now and then another cuts in. */
    static long interrupted() throws InterruptedException {
        Counter counter = new Counter();
        Thread steady = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 3_000_000; i++) {
                counter.add();
            }
        });
        for (int burst = 0; burst < 6; burst++) {
            Thread.sleep(3);
            for (int i = 0; i < 2000; i++) {
                counter.add();
            }
        }
        steady.join();
        return counter.value;
    }

    static volatile Counter latest = new Counter();

    /** An unlock must not undo a hash that another thread has just given to the object. */
    static int hashesChanged() throws InterruptedException {
        Thread locker = Thread.ofPlatform().start(() -> {
            for (Counter counter; (counter = latest) != null; ) {
                counter.add();
            }
        });
        Counter[] counters = new Counter[50_000];
        int[] hashes = new int[counters.length];
        for (int i = 0; i < counters.length; i++) {
            latest = counters[i] = new Counter();
            for (int delay = i % 8; delay > 0; delay--) {
                Thread.onSpinWait();
            }
            hashes[i] = System.identityHashCode(counters[i]);
        }
        latest = null;
        locker.join();
        int changed = 0;
        for (int i = 0; i < counters.length; i++) {
            changed += hashes[i] == counters[i].hashCode() ? 0 : 1;
        }
        return changed;
    }

    public static void main(String[] args) throws InterruptedException {
        Object[] locks = new Object[20];
        java.util.Arrays.setAll(locks, i -> new Object());
        int held = 0;
        for (int i = 0; i < 3000; i++) {
            held += holdAll(locks, 0);
        }
        System.out.println(held + " " + holdAll(locks, locks.length));
        System.out.println(hashesChanged());
        System.out.println(interrupted());
        System.out.println(contend(Thread.ofPlatform(), Thread.ofPlatform()));
        System.out.println(contend(Thread.ofPlatform(), Thread.ofVirtual(), Thread.ofVirtual()));
    }
}
