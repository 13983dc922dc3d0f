// flags: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
// With a single carrier, every step here hangs unless blocking on a monitor unmounts the virtual thread.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class VirtualMonitors {
    static final Object LOCK = new Object();
    static int count;

    interface Body { void run() throws Exception; }

    static Thread start(Body body) {
        return Thread.startVirtualThread(() -> {
            try { body.run(); } catch (Exception e) { System.out.println(e + " " + Thread.interrupted()); }
        });
    }

    static void await(Thread thread, Thread.State state) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
        start(() -> {}).join();
    }

    static void show(Thread thread) {
        System.out.println(thread.getState() + " " + Arrays.stream(thread.getStackTrace()).map(StackTraceElement::getMethodName)
            .map(name -> name.replaceAll("\\$\\d+", "")).toList());
    }

    static synchronized void increment(boolean yields) {
        int seen = count;
        if (yields) Thread.yield();
        count = seen + 1;
    }

    static class SleepsInInitializer {
        static { LockSupport.parkNanos(1_000_000); }
        static void touch() { System.out.println("initialised while pinned"); }
    }

    public static void main(String[] args) throws Exception {
        Thread blocked;
        synchronized (LOCK) {
            blocked = start(() -> { synchronized (LOCK) { System.out.println("entered " + Thread.holdsLock(LOCK)); } });
            await(blocked, Thread.State.BLOCKED);
            show(blocked);
        }
        blocked.join();

        Body waits = () -> { synchronized (LOCK) { synchronized (LOCK) { LOCK.wait(); } System.out.println("woken " + Thread.holdsLock(LOCK)); } };
        Thread notified = start(waits);
        await(notified, Thread.State.WAITING);
        show(notified);
        synchronized (LOCK) {
            LOCK.notify();
            System.out.println(notified.getState());
        }
        notified.join();

        Thread interrupted = start(waits);
        await(interrupted, Thread.State.WAITING);
        interrupted.interrupt();
        interrupted.join();
        start(() -> { synchronized (LOCK) { LOCK.wait(5); } System.out.println("timed out"); }).join();
        start(SleepsInInitializer::touch).join();

        CountDownLatch running = new CountDownLatch(1);
        Thread mounted = start(() -> { running.countDown(); while (!Thread.interrupted()) Thread.onSpinWait(); });
        running.await();
        StackTraceElement[] trace = mounted.getStackTrace();
        System.out.println("mounted, from " + trace[trace.length - 1].getClassName());
        mounted.interrupt();

        List<Thread> threads = new ArrayList<>();
        Body increments = () -> { for (int i = 0; i < 2000; i++) increment(i % 50 == 0); };
        for (int i = 0; i < 20; i++) threads.add(start(increments));
        increments.run();
        for (Thread thread : threads) thread.join();
        System.out.println(count);
    }
}
