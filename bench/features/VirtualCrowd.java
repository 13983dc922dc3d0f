// Virtual-thread switches, large: 100,000 are started, all park at once, and each is resumed, yields and ends.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

public final class VirtualCrowd implements LongSupplier {
    private static final int THREADS = 100_000;

    private static long serve(int depth, long request, CountDownLatch arrived, CountDownLatch gate)
            throws InterruptedException {
        if (depth > 0) {
            return serve(depth - 1, request * 3 + 1, arrived, gate) ^ request;
        }
        long[] session = {request, request >>> 3};
        arrived.countDown();
        gate.await();
        Thread.yield();
        return session[0] + session[1];
    }

    @Override
    public long getAsLong() {
        CountDownLatch arrived = new CountDownLatch(THREADS);
        CountDownLatch gate = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(THREADS);
        LongAdder sum = new LongAdder();
        for (int i = 0; i < THREADS; i++) {
            int request = i;
            Thread.startVirtualThread(() -> {
                try {
                    sum.add(serve(request % 8, request, arrived, gate));
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                done.countDown();
            });
        }
        try {
            arrived.await();
            gate.countDown();
            done.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return sum.sum();
    }
}
