package soak;

import java.util.concurrent.locks.LockSupport;

/** Paces one thread. After a stall it makes up for a tenth of a second at most, so that the load has no bursts. */
final class Ticker {
    private static final long MOST_ARREARS_NANOS = 100_000_000;

    private final long periodNanos;
    private long next = System.nanoTime();

    Ticker(double perSecond) {
        periodNanos = (long) (1e9 / perSecond);
    }

    void await() {
        next = Math.max(next + periodNanos, System.nanoTime() - MOST_ARREARS_NANOS);
        for (long left; (left = next - System.nanoTime()) > 0;) LockSupport.parkNanos(left);
    }
}
