package races;

import java.util.concurrent.locks.LockSupport;

/** Wake-ups that must not be lost. Most failures show as a hang. */
final class Waiting {
    /** The second side learns the first one's thread, and the first stays in the round until the second has done. */
    abstract static class Introduced extends Round {
        private Thread thread;
        private boolean isOver;

        synchronized void introduce() {
            thread = Thread.currentThread();
            notifyAll();
        }

        synchronized Thread awaitIntroduction() throws InterruptedException {
            while (thread == null) wait();
            return thread;
        }

        synchronized void end() {
            isOver = true;
            notifyAll();
        }

        /** Returns how many interrupts arrived meanwhile, or had before. */
        synchronized int awaitEnd() {
            int interrupts = 0;
            while (!isOver) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupts++;
                }
            }
            return interrupts + bit(Thread.interrupted());
        }
    }

    /** a is 1 if the first side had to wait. */
    @Race(forbidden = "?,0", witnesses = {"0,1", "1,1"}, cost = 10, collects = true)
    static final class WaitNotify extends Round {
        final int millis = random(2);
        boolean isReady;
        int data;

        synchronized void first() throws InterruptedException {
            synchronized (this) {
                for (; !isReady; a = 1) wait(millis);
            }
            require(Thread.holdsLock(this), "wait has lost a level of the lock");
            b = data;
        }

        void second() {
            data = 1;
            synchronized (this) { isReady = true; notify(); }
        }
    }

    /** An interrupt that races with a notification arrives once. a is 1 if that wait threw; b counts interrupts. */
    @Race(forbidden = {"?,0", "?,2", "?,3"}, witnesses = {"0,1", "1,1"}, cost = 100)
    static final class NotifyOrInterrupt extends Introduced {
        final Object monitor = new Object();
        boolean isNotified;

        void first() {
            synchronized (monitor) {
                introduce();
                try {
                    while (!isNotified) monitor.wait();
                } catch (InterruptedException e) {
                    a = 1;
                    require(Thread.holdsLock(monitor), "an interrupted wait has not locked again");
                }
            }
            b = a + awaitEnd();
        }

        void second() throws InterruptedException {
            Thread waiter = awaitIntroduction();
            boolean interruptsFirst = random(2) == 0;
            if (interruptsFirst) waiter.interrupt();
            dawdle();
            synchronized (monitor) { isNotified = true; monitor.notify(); }
            if (!interruptsFirst) waiter.interrupt();
            end();
        }
    }

    /** a is 1 if the first side had to park. */
    @Race(forbidden = "?,0", witnesses = {"0,1", "1,1"}, cost = 10)
    static final class ParkUnpark extends Round {
        volatile Thread parker;
        volatile boolean isReady;
        int data;

        void first() {
            parker = Thread.currentThread();
            for (; !isReady; a = 1) LockSupport.park();
            b = data;
        }

        void second() {
            data = 1;
            isReady = true;
            LockSupport.unpark(parker);
        }
    }

    /** Only the interrupt ends these. a says how the first side waited. */
    @Race(forbidden = {"?,0", "?,2"}, witnesses = {"0,1", "1,1", "2,1"}, cost = 100)
    static final class Interruption extends Introduced {
        void first() {
            a = random(3);
            introduce();
            try {
                if (a == 0) Thread.sleep(Long.MAX_VALUE);
                else if (a == 1) Thread.currentThread().join();
                else while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            } catch (InterruptedException e) {
                b = 1;
            }
            b += awaitEnd();
        }

        void second() throws InterruptedException {
            awaitIntroduction().interrupt();
            end();
        }
    }
}
