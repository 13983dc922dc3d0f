// Critical sections that seldom call, allocate or trap: whatever then runs must find their locks held.
public class RareCallsUnderLocks {
    static final class Cell {
        int value;
    }

    static Object sink;
    static int held, hashesLost;

    static void look(Cell outer, Cell inner) {
        held += (Thread.holdsLock(outer) ? 1 : 0) + (Thread.holdsLock(inner) ? 1 : 0);
    }

    /** Gives the cell its hash from another thread while this one waits, and so does not hold its lock. */
    static int hashWhileWaiting(Cell cell) throws InterruptedException {
        int[] hash = {0};
        Thread.ofPlatform().start(() -> {
            while (cell.value >= 0) {
                Thread.yield();
                synchronized (cell) {
                    cell.value = -1;
                }
            }
            int made = System.identityHashCode(cell);
            synchronized (cell) {
                hash[0] = made;
                cell.notifyAll();
            }
        });
        while (hash[0] == 0) {
            cell.wait();
        }
        return hash[0];
    }

    static int step(Cell outer, Cell inner, int i) throws InterruptedException {
        int hash = 0;
        synchronized (outer) {
            synchronized (inner) {
                synchronized (outer) {
                    sink = new long[8];
                    if (i % 101 == 0) {
                        look(outer, inner);
                    }
                    if (i % 5003 == 0) {
                        hash = hashWhileWaiting(inner);
                    }
                    outer.value += 100 / (i % 20_011);
                }
            }
        }
        return hash;
    }

    public static void main(String[] args) throws InterruptedException {
        Cell shared = new Cell();
        int thrown = 0, leftHeld = 0;
        for (int i = 1; i < 300_000; i++) {
            Cell inner = new Cell(), outer = i % 7 == 0 ? inner : shared;
            try {
                int hash = step(outer, inner, i);
                hashesLost += hash != 0 && hash != inner.hashCode() ? 1 : 0;
            } catch (ArithmeticException e) {
                thrown++;
            }
            leftHeld += Thread.holdsLock(outer) || Thread.holdsLock(inner) ? 1 : 0;
        }
        Thread other = Thread.ofPlatform().start(() -> {
            synchronized (shared) {
                System.out.println(shared.value);
            }
        });
        other.join();
        System.out.println(held + " " + hashesLost + " " + thrown + " " + leftHeld);
    }
}
