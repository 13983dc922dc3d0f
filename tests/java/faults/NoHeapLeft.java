// flags: -Xmx16m -Xbatch -XX:CompileCommand=quiet -XX:CompileOnly=NoHeapLeft*::*
// The heap is full during a class's initialisation, an exception's creation and a deoptimization.
import java.util.Arrays;

public class NoHeapLeft {
    static final Object[] hog = new Object[20_000];
    static int[] none = {};

    static class Greedy {
        static final long[] TABLE;

        static {
            fillHeap();
            TABLE = new long[100_000];
        }
    }

    record Pair(int first, int second) {}

    static void fillHeap() {
        for (int length = 1 << 16, used = 0; length > 0; ) {
            try {
                hog[used] = new int[length];
                used++;
            } catch (OutOfMemoryError e) {
                length /= 16;
            }
        }
    }

    static int speculate(int i) {
        Pair pair = new Pair(i, i + 1);
        if (i < 0) none = new int[0].length == 0 ? none : null;
        return pair.first + pair.second;
    }

    static int recurse() { return recurse() + 1; }

    /** Each either works, or throws what it must, or throws OutOfMemoryError. */
    static int countWrongOutcomes() {
        int wrong = 0;
        try { wrong += none[0] + 1; } catch (ArrayIndexOutOfBoundsException | OutOfMemoryError e) { }
        try { wrong += 1 / none.length + 1; } catch (ArithmeticException | OutOfMemoryError e) { }
        try { wrong += recurse(); } catch (StackOverflowError | OutOfMemoryError e) { }
        try { wrong += speculate(-5) == -9 ? 0 : 1; } catch (OutOfMemoryError e) { }
        return wrong;
    }

    static void tryAll() {
        for (int i = 0; i < 30_000; i++) speculate(i);
        Throwable failure = null;
        try {
            failure = new AssertionError(Greedy.TABLE.length);
        } catch (OutOfMemoryError | NoClassDefFoundError e) {
            failure = e;
        }
        if (hog[0] == null) fillHeap();
        int wrong = countWrongOutcomes();
        Arrays.fill(hog, null);
        System.out.println(failure.getClass().getName() + ", wrong outcomes: " + wrong);
    }

    public static void main(String[] args) throws Exception {
        // The handlers' classes are loaded while there is room.
        Object[] loaded = {OutOfMemoryError.class, NoClassDefFoundError.class, StackOverflowError.class, AssertionError.class,
            ArrayIndexOutOfBoundsException.class, ArithmeticException.class, Arrays.class};
        Arrays.fill(loaded, null);
        Thread.startVirtualThread(NoHeapLeft::tryAll).join();
        tryAll();
    }
}
