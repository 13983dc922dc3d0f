// Locks, large: 2, 8 and 64 threads fight for one monitor, for a striped table of monitors and for a ReentrantLock.
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

public final class ContendedLocks implements LongSupplier {
    static final class Counter {
        private long total;

        synchronized void add(long amount) { total += amount; }

        synchronized long total() { return total; }
    }

    private static final int UPDATES = 192_000;

    private final ReentrantLock lock = new ReentrantLock();
    private long lockedTotal;

    private void update(long seed, int count, Counter shared, Counter[] stripes) {
        long state = seed;
        for (int i = 0; i < count; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            shared.add(state >>> 40);
            stripes[(int) (state >>> 60)].add(i);
            lock.lock();
            try {
                lockedTotal += state >>> 50;
            } finally {
                lock.unlock();
            }
        }
    }

    private long contend(int threadCount) throws InterruptedException {
        Counter shared = new Counter();
        Counter[] stripes = new Counter[16];
        for (int i = 0; i < stripes.length; i++) {
            stripes[i] = new Counter();
        }
        lockedTotal = 0;
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) {
            long seed = i;
            threads[i] = Thread.ofPlatform().start(() -> update(seed, UPDATES / threadCount, shared, stripes));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return shared.total() + stripes[3].total() + lockedTotal;
    }

    @Override
    public long getAsLong() {
        try {
            return contend(2) + contend(8) + contend(64);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
