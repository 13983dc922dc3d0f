package races;

import java.util.concurrent.ThreadLocalRandom;

/** The fresh state of one round. Two threads run its two sides at the same time, and leave a digit each. */
abstract class Round {
    int a, b;

    abstract void first() throws Throwable;

    abstract void second() throws Throwable;

    /** Runs after both sides, and may change the results. */
    void settle() throws Throwable {}

    static int bit(boolean value) {
        return value ? 1 : 0;
    }

    static int random(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    /** Moves what follows by a few instructions' time. */
    static void dawdle() {
        for (int i = random(16); i > 0; i--) Thread.onSpinWait();
    }

    static void require(boolean condition, String what) {
        if (!condition) throw new AssertionError(what);
    }
}
