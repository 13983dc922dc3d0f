// flags: -XX:+VerifyHeap
// Thousands of virtual threads each wait on an object of their own, across collections that move what they can.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

public class ManyWaiters {
    static final class Slot { int value; }

    static final int COUNT = 6000;

    public static void main(String[] args) throws Exception {
        Slot[] slots = new Slot[COUNT];
        Thread[] threads = new Thread[COUNT];
        CountDownLatch waiting = new CountDownLatch(COUNT);
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < COUNT; i++) {
            int own = i;
            slots[i] = new Slot();
            threads[i] = Thread.startVirtualThread(() -> {
                synchronized (slots[own]) {
                    waiting.countDown();
                    try {
                        while (slots[own].value == 0) slots[own].wait();
                        sum.addAndGet((long) own * slots[own].value);
                    } catch (InterruptedException e) {
                        sum.addAndGet(-own);
                    }
                }
            });
        }
        waiting.await();
        for (int third = 0; third < 3; third++) {
            System.gc();
            for (int i = third; i < COUNT; i += 3) {
                if (third == 1) {
                    threads[i].interrupt();
                    continue;
                }
                synchronized (slots[i]) {
                    slots[i].value = i + 1;
                    slots[i].notify();
                }
            }
            for (int i = third; i < COUNT; i += 3) threads[i].join();
            System.out.println(sum);
        }
    }
}
