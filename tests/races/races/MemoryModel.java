package races;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/** Litmus tests of JLS 17.4, 17.6 and 17.7, and of VarHandle's modes. */
final class MemoryModel {
    abstract static class Cells extends Round {
        static final VarHandle X = Handles.field(Cells.class, "x", int.class), Y = Handles.field(Cells.class, "y", int.class);
        int x, y;
        volatile int volatileX, volatileY;
    }

    /** The control: nothing orders these, so a harness that races well enough sees the CPU reorder them. */
    @Race(forbidden = {}, witnesses = "0,0")
    static final class UnorderedStores extends Cells {
        void first() { x = 1; a = y; }
        void second() { y = 1; b = x; }
    }

    @Race(forbidden = "0,0", witnesses = "1,1")
    static final class VolatileStores extends Cells {
        void first() { volatileX = 1; a = volatileY; }
        void second() { volatileY = 1; b = volatileX; }
    }

    @Race(forbidden = "0,0", witnesses = "1,1")
    static final class FencedStores extends Cells {
        void first() { x = 1; VarHandle.fullFence(); a = y; }
        void second() { Y.getAndSet(this, 1); b = (int) X.getVolatile(this); }
    }

    @Race(forbidden = "0,0", witnesses = "1,1")
    static final class VolatileElements extends Round {
        static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
        static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
        final byte[] bytes = new byte[1];
        final Object[] objects = new Object[1];

        void first() { BYTES.setVolatile(bytes, 0, (byte) 1); a = bit(OBJECTS.getVolatile(objects, 0) != null); }
        void second() { OBJECTS.setVolatile(objects, 0, this); b = (byte) BYTES.getVolatile(bytes, 0); }
    }

    /** A volatile store to a new object needs no fence, until that object is shared. */
    @Race(forbidden = "0,0", witnesses = {"0,?", "1,1"})
    static final class StoreToNewObject extends Cells {
        static final class Box { volatile int value; }
        volatile Box box;

        void first() {
            Box made = new Box();
            box = made;
            made.value = 1;
            a = volatileY;
        }

        void second() {
            volatileY = 1;
            Box seen = box;
            b = seen == null ? 0 : seen.value;
        }
    }

    // In the next three, the reader has loaded the data before, and must not reuse that value. b is 1 if it was old.

    @Race(forbidden = {"1,0", "1,1"}, witnesses = {"0,?", "1,3"})
    static final class VolatileMessage extends Cells {
        void first() { dawdle(); x = 2; volatileY = 1; }
        void second() { int early = x; dawdle(); a = volatileY; b = x + bit(early == 0); }
    }

    @Race(forbidden = {"1,0", "1,1"}, witnesses = {"0,?", "1,3"})
    static final class ReleasedMessage extends Cells {
        void first() { x = 2; Y.setRelease(this, 1); }
        void second() { int early = x; dawdle(); a = (int) Y.getAcquire(this); b = x + bit(early == 0); }
    }

    @Race(forbidden = {"1,0", "1,1"}, witnesses = {"0,?", "1,2"})
    static final class FencedMessage extends Cells {
        void first() { x = 2; VarHandle.releaseFence(); y = 1; }
        void second() { int early = x; int flag = y; VarHandle.acquireFence(); b = x + bit(early == 0); a = flag; }
    }

    @Race(forbidden = "1,0", witnesses = {"0,0", "1,1"})
    static final class OpaqueCoherence extends Cells {
        final Cells alias = this;

        void first() { X.setOpaque(this, 1); }
        void second() { int early = (int) X.getOpaque(this); a = (int) X.getOpaque(alias); b = (int) X.getOpaque(this) | early; }
    }

    @Race(forbidden = "1,1", witnesses = "0,0")
    static final class LoadsBeforeStores extends Cells {
        void first() { a = (int) X.getAcquire(this); Y.setRelease(this, 1); }
        void second() { b = (int) Y.getAcquire(this); X.setRelease(this, 1); }
    }

    @Race(forbidden = {"0,0", "1,1"}, witnesses = {"0,1", "1,0"})
    static final class AtomicUpdates extends Cells {
        static final VarHandle LOW = Handles.field(AtomicUpdates.class, "low", byte.class);
        static final VarHandle HIGH = Handles.field(AtomicUpdates.class, "high", byte.class);
        byte low, high; // an update of either is made of updates of the word that they share

        void first() { a = update(); LOW.getAndAdd(this, (byte) 1); }
        void second() { b = update(); HIGH.getAndBitwiseOr(this, (byte) 1); }
        int update() { Y.getAndAdd(this, 1); return bit(X.compareAndSet(this, 0, 1)); }
        void settle() { require(y == 2 && low == 1 && high == 1, "an update is lost"); }
    }

    @Race(forbidden = {"2,?", "?,2"}, witnesses = {"0,0", "1,1"})
    static final class WholeLongs extends Round {
        static final long[] ONES = {-1, -1, -1, -1, -1};
        volatile long value;
        final long[] elements = new long[ONES.length];

        void first() { value = -1; System.arraycopy(ONES, 0, elements, 0, ONES.length); }
        void second() { a = classify(value); b = classify(elements[random(ONES.length)]); }
        static int classify(long seen) { return seen == 0 ? 0 : seen == -1 ? 1 : 2; }
    }

    /** Bulk and vector stores must not write back their neighbours. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 2)
    static final class WordTearing extends Round {
        static final byte[] ONES = new byte[80];
        static { Arrays.fill(ONES, (byte) 1); }
        final byte[] bytes = new byte[ONES.length + 2];
        final int end = 2 + random(ONES.length), method = random(3);

        void first() {
            if (method == 0) Arrays.fill(bytes, 1, end, (byte) 1);
            else if (method == 1) System.arraycopy(ONES, 0, bytes, 1, end - 1);
            else for (int i = 1; i < end; i++) bytes[i]++;
        }

        void second() { a = bytes[1]; bytes[0] = bytes[end] = 2; }
        void settle() { b = bit(bytes[0] != 2 || bytes[end] != 2 || bytes[end - 1] != 1); }
    }

    /** A store that a loop does not make must not be made for it, even of the value that was there. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 2)
    static final class InventedStores extends Cells {
        final int[] keys = new int[32], marks = new int[keys.length];
        final int chosen = random(keys.length);
        final boolean counts = random(2) == 0;

        InventedStores() { for (int i = 0; i < keys.length; i++) keys[i] = i == chosen ? 0 : i & 1; }

        void first() {
            for (int i = 0; i < keys.length; i++) {
                if (keys[i] != 0) marks[i] = 1;
                if (counts) x += keys[i];
            }
            y = 1;
        }

        void second() {
            a = y;
            marks[chosen] = 2;
            if (!counts) x = -1;
        }

        void settle() { b = bit(marks[chosen] != 2 || !counts && x != -1); }
    }
}
