import java.util.ArrayList;
import java.util.List;

/** Mutual exclusion, nesting, wait and notify, with collections going on. */
public class Monitors {
    interface Body { void run() throws Exception; }

    static int counter, turn;

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try { body.run(); } catch (Exception e) { System.out.println("unexpected " + e); }
        });
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state)
            Thread.yield();
    }

    static void contention() throws Exception {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 6; i++)
            threads.add(start(() -> {
                for (int n = 0; n < 20000; n++)
                    synchronized (lock) { counter++; if (n % 4000 == 0) Thread.sleep(1); }
            }));
        System.gc();
        for (Thread thread : threads)
            thread.join();
        System.out.println("counter " + counter);
    }

    static void takingTurns() throws Exception {
        Object lock = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int mine = i;
            threads.add(start(() -> {
                for (int n = 0; n < 300; n++)
                    synchronized (lock) {
                        while (turn % 3 != mine)
                            lock.wait();
                        turn++;
                        lock.notifyAll();
                    }
            }));
        }
        for (Thread thread : threads)
            thread.join();
        System.out.println("turns " + turn);
    }

    static void waitReleasesEveryEntry() throws Exception {
        Object lock = new Object(), other = new Object();
        Thread waiter = start(() -> {
            synchronized (lock) {
                synchronized (other) { synchronized (lock) { lock.wait(); } }
                System.out.println("after wait " + Thread.holdsLock(lock) + " " + Thread.holdsLock(other));
            }
        });
        await(waiter, Thread.State.WAITING);
        System.gc();
        synchronized (lock) {
            lock.notify();
            System.out.println("notified " + waiter.getState());
        }
        waiter.join();
    }

    static boolean holdsAll(Object[] locks, int next) {
        if (next == 2 * locks.length)
            return List.of(locks).stream().allMatch(Thread::holdsLock);
        synchronized (locks[next % locks.length]) {
            if (next == locks.length + 1)
                System.gc();
            return holdsAll(locks, next + 1);
        }
    }

    public static void main(String[] args) throws Exception {
        contention();
        takingTurns();
        waitReleasesEveryEntry();

        Object[] locks = new Object[100];
        java.util.Arrays.setAll(locks, i -> new Object());
        System.out.println("many " + holdsAll(locks, 0) + " " + Thread.holdsLock(locks[0]));

        Thread blocked;
        synchronized (locks) {
            blocked = start(() -> { synchronized (locks) { System.out.println("entered"); } });
            await(blocked, Thread.State.BLOCKED);
        }
        blocked.join();
        System.out.println(blocked.getState());

        long before = System.nanoTime();
        synchronized (locks) { locks.wait(20); }
        System.out.println("timed out " + (System.nanoTime() - before >= 20_000_000));
        try { locks.wait(); } catch (IllegalMonitorStateException e) { System.out.println(e.getMessage()); }
    }
}
