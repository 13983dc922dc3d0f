// Virtual-thread switches, small: a pipeline of eight stages hands items on through short queues and a mailbox that is
// guarded by a monitor. Each stage waits some calls deep, and now and then yields.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.LongSupplier;

public final class VirtualTurns implements LongSupplier {
    static final class Mailbox {
        private Long letter;

        synchronized void put(long value) throws InterruptedException {
            while (letter != null) {
                wait();
            }
            letter = value;
            notifyAll();
        }

        synchronized long take() throws InterruptedException {
            while (letter == null) {
                wait();
            }
            long value = letter;
            letter = null;
            notifyAll();
            return value;
        }
    }

    interface Stage {
        void handle(int item) throws InterruptedException;
    }

    private static final int STAGES = 8;
    private static final int ITEMS = 3000;
    private static final int ITEMS_PER_LETTER = 10;

    private long sum;

    private static long takeAtDepth(BlockingQueue<Long> queue, int depth) throws InterruptedException {
        return depth == 0 ? queue.take() : takeAtDepth(queue, depth - 1) + depth;
    }

    private static Thread start(Stage stage) {
        return Thread.startVirtualThread(() -> {
            try {
                for (int item = 0; item < ITEMS; item++) {
                    stage.handle(item);
                    if (item % 4 == 0) {
                        Thread.yield();
                    }
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static BlockingQueue<Long> addStage(BlockingQueue<Long> in, int depth) {
        BlockingQueue<Long> out = new ArrayBlockingQueue<>(1);
        start(item -> out.put(in == null ? item : takeAtDepth(in, depth) * 3));
        return out;
    }

    @Override
    public long getAsLong() {
        BlockingQueue<Long> queue = null;
        for (int stage = 0; stage < STAGES - 2; stage++) {
            queue = addStage(queue, 4 * stage);
        }
        BlockingQueue<Long> last = queue;
        Mailbox mailbox = new Mailbox();
        start(item -> {
            long value = last.take();
            if (item % ITEMS_PER_LETTER == ITEMS_PER_LETTER - 1) {
                mailbox.put(value);
            }
        });
        sum = 0;
        try {
            start(item -> sum += item % ITEMS_PER_LETTER == 0 ? mailbox.take() : 0).join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
