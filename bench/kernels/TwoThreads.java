// Two threads: a producer hands batches to a consumer through a blocking queue, and both update shared tables.
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

public final class TwoThreads implements LongSupplier {
    record Reading(int sensor, long value) {}

    static final class Totals {
        private long sum;

        synchronized void add(long value) { sum += value; }

        synchronized long sum() { return sum; }
    }

    private static final int BATCHES = 2000;
    private static final int BATCH_SIZE = 200;

    private static void produce(BlockingQueue<Reading[]> queue, Totals totals) {
        long state = 20;
        try {
            for (int i = 0; i < BATCHES; i++) {
                Reading[] batch = new Reading[BATCH_SIZE];
                for (int j = 0; j < batch.length; j++) {
                    state = state * 6364136223846793005L + 1442695040888963407L;
                    batch[j] = new Reading((int) (state >>> 54), state >>> 20 & 0xffff);
                    if (j % 20 == 0) {
                        totals.add(j);
                    }
                }
                queue.put(batch);
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long getAsLong() {
        BlockingQueue<Reading[]> queue = new ArrayBlockingQueue<>(32);
        Map<Integer, Long> bySensor = new ConcurrentHashMap<>();
        Totals totals = new Totals();
        Thread producer = new Thread(() -> produce(queue, totals));
        producer.start();
        try {
            for (int i = 0; i < BATCHES; i++) {
                for (Reading reading : queue.take()) {
                    bySensor.merge(reading.sensor(), reading.value(), Long::sum);
                    if (reading.sensor() % 16 == 0) {
                        totals.add(reading.value());
                    }
                }
            }
            producer.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return totals.sum() * 31 + bySensor.get(5) + bySensor.size();
    }
}
