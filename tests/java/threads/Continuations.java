// flags: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED -esa
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.stream.Stream;
import jdk.internal.vm.*;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    static List<String> names(Stream<StackWalker.StackFrame> frames) {
        return frames.filter(f -> f.getClassName().equals("Continuations") && !f.getMethodName().startsWith("lambda"))
            .map(StackWalker.StackFrame::getMethodName).toList();
    }

    static void inner() {
        System.out.println("mounted " + StackWalker.getInstance().walk(Continuations::names));
        Continuation.yield(OUTER);
        Continuation.yield(INNER);
        throw new ArithmeticException("from inside");
    }

    static void outer() {
        Continuation c = new Continuation(INNER, Continuations::inner);
        c.run();
        System.out.println("inner done " + c.isDone());
        c.run();
    }

    static void nesting() throws Exception {
        Continuation c = new Continuation(OUTER, Continuations::outer);
        c.run();
        System.out.println("suspended " + c.stackWalker().walk(Continuations::names));
        Thread other = new Thread(() -> {
            try { c.run(); } catch (ArithmeticException e) { System.out.println(e.getMessage() + ", done " + c.isDone()); }
        });
        other.start();
        other.join();
    }

    static void tryYield() {
        try { Continuation.yield(OUTER); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
    }

    static class Initializer {
        static { tryYield(); }
    }

    static int overflow(int depth) { return overflow(depth + 1) + 1; }

    static void pinning() {
        new Continuation(OUTER, () -> {
            new Initializer();
            Continuation.pin();
            tryYield();
            Continuation.unpin();
            try { overflow(0); } catch (StackOverflowError e) { System.out.println("overflowed"); }
        }).run();
    }

    static long sum;

    static long descend(int depth, int seed) {
        int[] mine = {seed + depth};
        if (depth > 0) return descend(depth - 1, seed) * 3 + mine[0];
        Continuation.yield(OUTER);
        String later = "n" + seed;
        Continuation.yield(OUTER);
        return mine[0] + later.hashCode();
    }

    static Object garbage;

    // More than stay resident, so most are collected over while frozen.
    static void many() {
        List<Continuation> all = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            int seed = i;
            all.add(new Continuation(OUTER, () -> { long result = descend(seed % 7, seed); sum = sum * 31 + result; }));
        }
        for (int round = 0; round < 3; round++) {
            all.forEach(Continuation::run);
            for (int i = 0; i < 2000; i++) garbage = new long[2000];
            System.out.println(all.get(3).isDone() ? "sum " + sum : all.get(3).stackWalker().walk(Continuations::names));
            System.gc();
        }
    }

    static void abandoning() {
        List<WeakReference<Object>> held = new ArrayList<>();
        Continuation[] all = new Continuation[100];
        Arrays.setAll(all, i -> new Continuation(OUTER, () -> {
            Object local = Continuation.getCurrentContinuation(OUTER);
            Object[] cycle = {local};
            held.add(new WeakReference<>(cycle));
            Continuation.yield(OUTER);
            garbage = cycle;
        }));
        for (Continuation c : all) c.run();
        System.gc();
        System.out.println("kept " + held.stream().filter(r -> !r.refersTo(null)).count());
        Arrays.fill(all, null);
        System.gc();
        System.out.println("mostly freed " + (held.stream().filter(r -> !r.refersTo(null)).count() < 10));
    }

    // Only the stack of each holds the one before, so a collection finds them one by one.
    static void chain() {
        Continuation[] last = {null};
        for (int i = 0; i < 60_000; i++) {
            Continuation c = new Continuation(OUTER, () -> {
                Continuation before = last[0];
                Continuation.yield(OUTER);
                last[0] = before;
            });
            c.run();
            last[0] = c;
        }
        System.gc();
        int length = 0;
        for (; last[0] != null; length++) last[0].run();
        System.out.println("chain of " + length);
        System.gc(); // their records are given back, for the next to use again
    }

    public static void main(String[] args) throws Exception {
        nesting();
        pinning();
        many();
        chain();
        abandoning();
    }
}
