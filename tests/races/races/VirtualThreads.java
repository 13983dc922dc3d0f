package races;

import java.util.concurrent.locks.LockSupport;
import jdk.internal.vm.Continuation;

/** Stacks that are frozen, moved and thawed while the collector runs and their code is deoptimized. */
final class VirtualThreads {
    /** Every frame has a lock, a young object and an object that the compiler may remove. a is 1 if it had to park. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 50, collects = true, isVirtual = true)
    static final class MovingFrames extends Round {
        static final ScopedValue<Round> BOUND = ScopedValue.newInstance();
        record Local(long number, double half) {}

        final int depth = random(12);
        volatile Thread parker;
        volatile boolean isReady;

        void first() {
            ScopedValue.where(BOUND, this).run(() -> b = bit(descend(depth, Thread.currentThread()) != depth));
        }

        int descend(int level, Thread self) {
            if (level == 0) {
                parker = self;
                for (; !isReady; a = 1) LockSupport.park();
                Thread.yield();
                return 0;
            }
            Local local = new Local(level, level / 2.0);
            int[] young = {level};
            Runner.garbage = young;
            synchronized (young) {
                synchronized (local) {
                    int below = descend(level - 1, self);
                    require(Thread.holdsLock(young) && Thread.currentThread() == self && BOUND.get() == this,
                            "a thread has lost what is its own");
                    return below + bit(young[0] == level && local.number == level && local.half * 2 == level);
                }
            }
        }

        void second() {
            Runner.garbage = new byte[2048];
            isReady = true;
            LockSupport.unpark(parker);
        }
    }

    /** A pinned thread waits on its carrier. a is 1 if it had to; b is 1 if an interrupt came other than once. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 100, collects = true, isVirtual = true)
    static final class Pinned extends Waiting.Introduced {
        final Object monitor = new Object();
        final boolean parks = random(2) == 0;
        volatile boolean isReady;

        void first() {
            introduce();
            int interrupts = 0;
            Continuation.pin();
            try {
                synchronized (monitor) {
                    for (; !parks && !isReady; a = 1) monitor.wait();
                }
                for (; !isReady; a = 1) LockSupport.park();
            } catch (InterruptedException e) {
                interrupts++;
            } finally {
                Continuation.unpin();
            }
            b = bit(interrupts + awaitEnd() != 1);
        }

        void second() throws InterruptedException {
            Thread pinned = awaitIntroduction();
            dawdle();
            isReady = true;
            pinned.interrupt();
            end();
        }
    }

    /** A stack trace of a thread that is mounting or unmounting. a is 1 if it showed the round; b if it was garbled. */
    @Race(forbidden = "?,1", witnesses = "1,0", cost = 200, collects = true, isVirtual = true)
    static final class Inspected extends Waiting.Introduced {
        void first() {
            introduce();
            Thread.yield();
            awaitEnd();
        }

        void second() throws InterruptedException {
            String callee = null;
            for (StackTraceElement frame : awaitIntroduction().getStackTrace()) {
                if ("first".equals(callee)) b = bit(!frame.getMethodName().equals("runSide"));
                callee = frame.getMethodName();
                a |= bit(callee.equals("first"));
            }
            end();
        }
    }
}
