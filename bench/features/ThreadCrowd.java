// Thread switches, large: 64 threads are started, meet at a barrier, pass a token round, and submit tasks to a pool.
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

public final class ThreadCrowd implements LongSupplier {
    private static final int THREADS = 64;
    private static final int ROUNDS = 8;

    private final ExecutorService pool = Executors.newFixedThreadPool(8, Thread.ofPlatform().daemon().factory());
    private final CyclicBarrier barrier = new CyclicBarrier(THREADS);
    private final Semaphore[] tokens = new Semaphore[THREADS];
    private final AtomicLong sum = new AtomicLong();

    public ThreadCrowd() {
        for (int i = 0; i < THREADS; i++) {
            tokens[i] = new Semaphore(i == 0 ? 1 : 0);
        }
    }

    private void takePart(int own) {
        try {
            for (int round = 0; round < ROUNDS; round++) {
                barrier.await();
                tokens[own].acquire();
                tokens[(own + 1) % THREADS].release();
                long product = (long) own * round;
                sum.addAndGet(CompletableFuture.supplyAsync(() -> product, pool).thenApplyAsync(n -> n * n, pool).join());
            }
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long getAsLong() {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int own = i;
            threads[i] = Thread.ofPlatform().start(() -> takePart(own));
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return sum.getAndSet(0);
    }
}
