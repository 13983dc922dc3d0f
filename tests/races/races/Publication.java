package races;

import java.util.function.IntSupplier;

/** Objects that reach another thread, with no ordering or after escape analysis has delayed them. a is 1 if the reader
 * saw the object, and b is 1 if it was not whole. */
final class Publication {
    record Point(int x, long y, int[] path) {
        static Point of(int seed) { return new Point(seed, -seed, new int[] {seed, seed + 1}); }
        boolean isOf(int seed) { return x == seed && y == -seed && path.length == 2 && path[1] == seed + 1; }
    }

    abstract static class Shared extends Round {
        final int seed = 1 + random(1000);
        Object shared;

        abstract boolean isWhole(Object seen);

        void second() {
            dawdle();
            Object seen = shared;
            a = bit(seen != null);
            b = bit(seen != null && !isWhole(seen));
        }
    }

    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"})
    static final class FinalFields extends Shared {
        void first() { shared = Point.of(seed); }
        boolean isWhole(Object seen) { return ((Point) seen).isOf(seed); }
    }

    /** These have finals too, but the VM or a made class fills them. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 2)
    static final class LibraryValues extends Shared {
        void first() {
            int captured = seed;
            shared = switch (seed % 4) {
                case 0 -> "n" + seed;
                case 1 -> Long.valueOf(seed + 1000L);
                case 2 -> (IntSupplier) () -> captured;
                default -> new long[seed % 50];
            };
        }

        boolean isWhole(Object seen) {
            return switch (seed % 4) {
                case 0 -> Integer.parseInt(((String) seen).substring(1)) == seed;
                case 1 -> (Long) seen == seed + 1000L;
                case 2 -> ((IntSupplier) seen).getAsInt() == seed;
                default -> ((long[]) seen).length == seed % 50;
            };
        }
    }

    /** The objects exist only on the path that shares them, and are made there from values in registers. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, collects = true, cost = 2)
    static final class PartialEscape extends Shared {
        record Pair(Point left, Point right) {}
        int sum;

        void first() {
            Pair pair = new Pair(Point.of(seed), Point.of(seed + 1));
            sum = pair.left.x + pair.right.path[0];
            if (seed % 4 == 0) shared = pair;
        }

        boolean isWhole(Object seen) {
            return seen instanceof Pair(Point left, Point right) && left.isOf(seed) && right.isOf(seed + 1);
        }
    }

    /** Plain fields, written in a loop while the object is still virtual, and published by a volatile store. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"})
    static final class SafePublication extends Round {
        static final class Tally { int count; Tally next; }
        final int steps = 1 + random(4);
        volatile Tally shared;

        void first() {
            Tally tally = new Tally();
            tally.next = new Tally();
            for (int i = 0; i < steps; i++) tally.next.count += ++tally.count;
            shared = tally;
        }

        void second() {
            dawdle();
            Tally seen = shared;
            a = bit(seen != null);
            b = bit(seen != null && (seen.count != steps || seen.next.count != steps * (steps + 1) / 2));
        }
    }
}
