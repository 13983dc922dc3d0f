// Compiled frames of parked virtual threads keep their values, and notice that their code became invalid meanwhile.
import java.util.*;
import java.util.concurrent.*;

public class ParkedFrames {
    static class Base { int value() { return 1; } }
    static class Derived extends Base { int value() { return 100; } }

    static volatile Base source = new Base();
    static final Object LOCK = new Object();
    static long total;

    static long work(int depth, CountDownLatch arrived, CountDownLatch go) throws InterruptedException {
        Thread self = Thread.currentThread();
        long[] mine = {depth};
        long below = 0;
        if (depth > 0) {
            below = work(depth - 1, arrived, go);
        } else {
            arrived.countDown();
            go.await();
        }
        return below + mine[0] + source.value() + (self == Thread.currentThread() ? 0 : 1 << 20);
    }

    static void round(int count, Runnable whileParked) throws Exception {
        CountDownLatch arrived = new CountDownLatch(count), go = new CountDownLatch(1);
        total = 0;
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++)
                pool.submit(() -> {
                    long result = work(4, arrived, go);
                    synchronized (LOCK) {
                        long seen = total;
                        Thread.yield();
                        total = seen + result;
                    }
                    return null;
                });
            arrived.await();
            whileParked.run();
            go.countDown();
        }
        System.out.println(total);
    }

    static class Later {
        static void replaceSource() { source = new Derived(); System.gc(); }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 5000; i++) work(4, new CountDownLatch(1), new CountDownLatch(0));
        round(100, System::gc);
        round(2500, () -> Later.replaceSource());
    }
}
