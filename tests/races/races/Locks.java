package races;

import java.util.concurrent.locks.LockSupport;

/** Monitors: each way to take one against each other, and the identity hash that shares their word. */
final class Locks {
    /** Each side's result is the count that it found. */
    abstract static class Counted extends Round {
        int count;

        final int increment() {
            int found = count;
            dawdle();
            count = found + 1;
            return found;
        }

        void settle() { require(count == 2, "an increment is lost"); }
    }

    @Race(forbidden = {"0,0", "1,1"}, witnesses = {"0,1", "1,0"}, cost = 2)
    static final class Exclusion extends Counted {
        static final RuntimeException LEAVE = new RuntimeException();

        synchronized void first() { synchronized (this) { a = increment(); } }

        void second() {
            try {
                synchronized (this) {
                    b = increment();
                    if (b == 1) throw LEAVE;
                }
            } catch (RuntimeException e) {
                require(!Thread.holdsLock(this), "an exception has left the lock held");
            }
        }
    }

    /** The holder gives up its processor, so the other side spins in vain and queues. */
    @Race(forbidden = {"0,0", "1,1"}, witnesses = {"0,1", "1,0"}, cost = 100, collects = true)
    static final class Queueing extends Counted {
        synchronized void first() { a = slowly(); }
        synchronized void second() { b = slowly(); }

        int slowly() {
            int found = count;
            if (random(4) == 0) LockSupport.parkNanos(20_000);
            count = found + 1;
            return found;
        }
    }

    /** The compiler may join the first side's sections, but not let the second into one. */
    @Race(forbidden = {"1,?", "3,?", "?,1"}, witnesses = {"0,0", "4,0"})
    static final class Coarsening extends Round {
        int x, y;

        void first() {
            synchronized (this) { x++; y++; x++; }
            synchronized (this) { x++; y++; x++; }
        }

        synchronized void second() { a = x; b = bit(x != 2 * y); }
    }

    /** A lock that is elided while its object is virtual must be real once that is shared. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"})
    static final class ElidedThenShared extends Round {
        static final class Account { int balance; }
        final boolean shares = random(4) != 0;
        volatile Account shared;

        void first() {
            Account account = new Account();
            synchronized (account) {
                synchronized (account) {
                    account.balance = 1;
                    if (shares) shared = account;
                }
                if (shares) dawdle();
                account.balance = 2;
            }
        }

        void second() {
            dawdle();
            Account seen = shared;
            if (seen == null) return;
            synchronized (seen) { a = 1; b = bit(seen.balance != 2); }
        }
    }

    /** The first side locks often enough to get the lock token, and the second intrudes at any moment. */
    @Race(forbidden = "?,1", witnesses = "1,0", cost = 10_000)
    static final class TokenRevocation extends Round {
        static final int LOCKS = 100_000;
        final Object[] locks = new Object[16];
        final int[] hashes = new int[locks.length], counts = new int[locks.length];
        volatile int progress;

        TokenRevocation() { for (int i = 0; i < locks.length; i++) locks[i] = new Object(); }

        void first() {
            for (int i = 1; i <= LOCKS; i++) {
                increment(i % locks.length);
                if (i % 1000 == 0) progress = i;
            }
        }

        void second() {
            for (int moment = LOCKS / 2 + random(LOCKS / 2); progress < moment;) Thread.yield();
            a = bit(progress < LOCKS);
            for (int i = 0; i < locks.length; i++) hashes[i] = locks[i].hashCode();
            for (int i = 0; i < locks.length; i++) increment(i);
        }

        void increment(int i) { synchronized (locks[i]) { counts[i]++; } }

        void settle() {
            for (int i = 0; i < locks.length; i++)
                b |= bit(counts[i] != LOCKS / locks.length + 1 || hashes[i] != locks[i].hashCode());
        }
    }

    /** a says which side came first; b is 1 if they, or a later look, disagree on the hash. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, collects = true, cost = 2)
    static final class HashAgainstLock extends Round {
        final Object object = new Object();
        final boolean hashesInside = random(2) == 0;
        int firstHash, secondHash;

        void first() {
            synchronized (object) {
                a = bit(secondHash != 0);
                if (hashesInside) firstHash = System.identityHashCode(object);
            }
            if (!hashesInside) firstHash = object.hashCode();
        }

        void second() { secondHash = object.hashCode(); }

        void settle() {
            synchronized (object) { b = bit(firstHash != secondHash || firstHash != object.hashCode()); }
        }
    }
}
