package races;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** References and other weak tables, against each other and the collector. */
final class References {
    record Payload(int value, int[] more) {
        static Payload of(int value) { return new Payload(value, new int[] {value}); }
        void check(int expected) { Round.require(value == expected && more[0] == expected, "a referent is damaged"); }
    }

    /** What get returns is strongly held from then on. a is 1 if it returned something; b if that was cleared anyway. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, collects = true, cost = 4)
    static final class GetAgainstCollector extends Round {
        final int seed = random(1000);
        volatile Payload strong = Payload.of(seed);
        final WeakReference<Payload> weak = new WeakReference<>(strong);

        void first() {
            Payload held = weak.get();
            if (held == null) return;
            Runner.garbage = new byte[512];
            held.check(seed);
            a = 1;
            b = bit(!weak.refersTo(held) || weak.get() != held);
            Reference.reachabilityFence(held);
        }

        void second() {
            strong = null;
            Runner.garbage = new byte[512];
        }
    }

    /** Once cleared, always cleared, also if a collection moves the referent meanwhile. */
    @Race(forbidden = "1,0", witnesses = {"0,0", "1,1"}, collects = true, cost = 4)
    static final class ClearAgainstGet extends Round {
        final Payload strong = Payload.of(1);
        final WeakReference<Payload> weak = new WeakReference<>(strong);

        void first() { weak.clear(); }

        void second() {
            a = bit(weak.get() == null);
            Runner.garbage = new byte[256];
            b = bit(weak.refersTo(null));
        }

        void settle() { require(weak.get() == null, "a collection has undone clear"); }
    }

    /** The results are those of enqueue. The third party, which wins when neither does, is the collector. */
    @Race(forbidden = "1,1", witnesses = {"0,0", "0,1", "1,0"}, collects = true, cost = 10)
    static final class EnqueuedOnce extends Round {
        final ReferenceQueue<Object> queue = new ReferenceQueue<>();
        volatile Object strong = new Object();
        final Reference<Object> reference =
                random(2) == 0 ? new WeakReference<>(strong, queue) : new PhantomReference<>(strong, queue);

        EnqueuedOnce() { if (random(4) == 0) strong = null; }
        void first() { strong = null; a = bit(reference.enqueue()); }
        void second() { b = bit(reference.enqueue()); }
        void settle() { require(queue.poll() == reference && queue.poll() == null, "a reference is not enqueued exactly once"); }
    }

    /** Few enough texts that the table's entries keep dying and coming back. A result is 1 if that side's string won. */
    @Race(forbidden = "1,1", witnesses = {"0,0", "0,1", "1,0"}, collects = true, cost = 10)
    static final class Interning extends Round {
        final int key = random(4000);
        String one, other;

        void first() { String own = "race " + key; one = own.intern(); a = bit(one == own); }
        void second() { String own = "race " + key; other = own.intern(); b = bit(other == own); }
        void settle() { require(one == other && one.equals("race " + key), "equal strings are interned apart"); }
    }
}
