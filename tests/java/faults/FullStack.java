// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileOnly=FullStack*::*
// The stack runs out at every point of a class's initialisation, an exception's creation and a deoptimization.
import java.util.function.IntSupplier;

public class FullStack {
    static class Endless {
        static int value = descend();

        static int descend() { return descend() + 1; }
    }

    static class Base {
        int weight() { return 1; }
    }

    static class Late extends Base {
        int weight() { return 2; }
    }

    record Pair(int depth, Object lock) {}

    static Base base = new Base();
    static int[] none = {};
    static Object text = "text";
    static int lostFrames;

    /** Tries the action with more and more stack, until it has enough. */
    static int atTheEdge(IntSupplier action) {
        try {
            return atTheEdge(action);
        } catch (StackOverflowError e) {
            return action.getAsInt();
        }
    }

    static int failChecks() {
        int caught = 0;
        try { none[caught] = 1; } catch (ArrayIndexOutOfBoundsException e) { caught += e.getMessage().length(); }
        try { caught += (Integer) text; } catch (ClassCastException e) { caught++; }
        try { caught += new int[-caught].length; } catch (NegativeArraySizeException e) { caught++; }
        try { Class.forName("no.Such", false, null); } catch (ClassNotFoundException e) { caught++; }
        return caught;
    }

    /** Compiled, it has neither the pair nor the lock. The deepest frames invalidate all the others. */
    static int speculate(int depth, int limit, Base replacement) {
        Pair pair = new Pair(depth, new Object());
        int below = 0;
        synchronized (pair.lock) {
            try {
                if (depth < limit) below = speculate(depth + 1, limit, replacement);
            } catch (StackOverflowError e) {
                base = replacement;
            }
            if (pair.depth != depth) lostFrames++;
        }
        return Math.max(base.weight(), below);
    }

    static void tryAll() {
        System.out.println("checks " + atTheEdge(FullStack::failChecks));
        base = new Base();
        for (int i = 0; i < 3000; i++) speculate(0, 10, base);
        System.out.println("weight " + speculate(0, Integer.MAX_VALUE, new Late()) + ", lost frames " + lostFrames);
        try {
            System.out.println(Endless.value);
        } catch (StackOverflowError | NoClassDefFoundError e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        failChecks();
        Thread.startVirtualThread(FullStack::tryAll).join();
        tryAll();
    }
}
