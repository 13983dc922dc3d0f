import java.util.concurrent.locks.LockSupport;

/** Interruption of each way to block, park permits, and the end of a thread. */
public class Interrupts {
    interface Blocking { void run() throws InterruptedException; }

    static void interrupt(String title, Thread.State state, Blocking blocking) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                blocking.run();
                System.out.println(title + " returned, flag " + Thread.interrupted());
            } catch (InterruptedException e) {
                System.out.println(title + " threw " + e.getMessage() + ", flag " + Thread.interrupted());
            }
        });
        thread.start();
        while (thread.getState() != state)
            Thread.yield();
        System.out.println(title + " in " + thread.getStackTrace()[0].getMethodName() + ", listed "
                + Thread.getAllStackTraces().containsKey(thread));
        thread.interrupt();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interrupt("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        interrupt("park", Thread.State.WAITING, LockSupport::park);
        interrupt("timed park", Thread.State.TIMED_WAITING, () -> LockSupport.parkNanos(Long.MAX_VALUE));
        interrupt("park until", Thread.State.TIMED_WAITING, () -> LockSupport.parkUntil(Long.MAX_VALUE));

        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(1);
        System.out.println("permit kept");
        Thread.currentThread().interrupt();
        try { Thread.sleep(0); } catch (InterruptedException e) { System.out.println("already interrupted"); }

        Thread failing = new Thread(() -> { throw new IllegalStateException("uncaught"); }, "failing");
        failing.setUncaughtExceptionHandler((t, e) -> System.out.println(t.getName() + " " + e.getMessage()));
        failing.start();
        failing.join();
        System.out.println(failing.isAlive() + " " + failing.getStackTrace().length);

        Thread.ofVirtual().start(() -> System.out.println("virtual " + Thread.currentThread().isVirtual())).join();

        Thread main = Thread.currentThread();
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException e) { return; }
            System.out.println("outlived main");
        }).start();
    }
}
