package races;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** Keeps two sides in step while both have a processor, and lets one go ahead when the other has none. */
final class Pace {
    private static final int SPACING = 32; // ints, so that the counters share no cache line
    private static final long PATIENCE_NANOS = 30_000;

    private final AtomicIntegerArray reached;
    private final int own, other;
    private int otherStuckAt = -1, yieldsLeft = 4;

    private Pace(AtomicIntegerArray reached, int side) {
        this.reached = reached;
        own = side * SPACING;
        other = (1 - side) * SPACING;
    }

    static Pace[] pair() {
        AtomicIntegerArray reached = new AtomicIntegerArray(2 * SPACING);
        return new Pace[] {new Pace(reached, 0), new Pace(reached, 1)};
    }

    /** Steps count from 1. */
    void meet(int step) {
        reached.setOpaque(own, step);
        int seen = reached.getOpaque(other);
        if (seen >= step || seen == otherStuckAt) return;
        for (;; Thread.yield()) {
            if (spinUntil(step)) return;
            if (yieldsLeft == 0) break;
            yieldsLeft--;
        }
        otherStuckAt = reached.getOpaque(other);
    }

    private boolean spinUntil(int step) {
        long deadline = 0;
        for (int spins = 1; reached.getOpaque(other) < step; spins++) {
            if (spins % 256 != 0) continue;
            if (deadline == 0) deadline = System.nanoTime() + PATIENCE_NANOS;
            else if (System.nanoTime() > deadline) return false;
        }
        return true;
    }
}
