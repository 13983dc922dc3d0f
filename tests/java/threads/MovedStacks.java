// flags: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED -Xbatch -XX:CompileThresholdScaling=0.05 -XX:CompileCommand=quiet -XX:CompileOnly=MovedStacks*::compiled* -XX:CompileCommand=dontinline,MovedStacks*::*
// A continuation is resumed at one address after another, with every kind of frame and adapter on its stack, and the
// place that it has left is overwritten each time.
import java.util.concurrent.atomic.AtomicLong;
import jdk.internal.vm.*;

public class MovedStacks {
    static final ContinuationScope MOVING = new ContinuationScope("moving"), HOST = new ContinuationScope("host");

    static class Shape { long area() { return 1; } }
    static class Later extends Shape {
        static Shape make() { return new Later(); }
        long area() { return 2; }
    }

    static Shape shape = new Shape();
    static boolean takesRareBranch, throwsAtBottom;

    static long interpreted(int depth, long seed) {
        long[] held = {seed * 31 + depth};
        if (depth == 0) {
            Continuation.yield(MOVING);
            Continuation.yield(MOVING);
            if (throwsAtBottom) throw new ArithmeticException(new Throwable().getStackTrace().length > 9 ? "deep" : "lost");
            return held[0];
        }
        return compiledOuter(depth - 1, held[0]) ^ held[0];
    }

    static long compiledOuter(int depth, long seed) {
        return compiledInner(depth, seed + 1) + seed + shape.area();
    }

    static long compiledInner(int depth, long seed) {
        long before = takesRareBranch ? seed / 3 : seed;
        return interpreted(depth, before) * 7 + before;
    }

    static long scribble(int depth) {
        long a = -depth, b = ~a;
        return depth == 0 ? 0 : scribble(depth - 1) + compiledScribble(depth, a, b);
    }

    static long compiledScribble(int depth, long a, long b) {
        return depth <= 0 ? a : compiledScribble(depth - 20, b, a) + b;
    }

    /** Each host that is running takes a stack, so `body` gets another for each number of them. */
    static void within(int hosts, Runnable body) {
        new Continuation(HOST, () -> {
            scribble(100);
            if (hosts == 0) body.run(); else within(hosts - 1, body);
        }).run();
    }

    static String run(int depth, Runnable whileSuspended) {
        String[] result = new String[1];
        Continuation c = new Continuation(MOVING, () -> {
            try { result[0] = Long.toString(interpreted(depth, depth)); } catch (ArithmeticException e) { result[0] = e.getMessage(); }
        });
        c.run();
        whileSuspended.run();
        for (int hosts = 0; !c.isDone(); hosts++) within(hosts, c::run);
        return result[0];
    }

    static final Object LOCK = new Object();
    static long turn;

    static long compiledTurns(int own, int players, int rounds) throws InterruptedException {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            synchronized (LOCK) {
                while (turn % players != own) LOCK.wait();
                Thread.yield();
                sum += turn++ * own;
                LOCK.notifyAll();
            }
        }
        return sum;
    }

    static void monitors() throws Exception {
        AtomicLong total = new AtomicLong();
        Thread[] players = new Thread[5];
        for (int i = 0; i < players.length; i++) {
            int own = i;
            players[i] = Thread.startVirtualThread(() -> {
                try {
                    for (int game = 0; game < 100; game++) total.addAndGet(compiledTurns(own, players.length, 4));
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        for (Thread player : players) player.join();
        System.out.println("monitors " + total);
    }

    public static void main(String[] args) throws Exception {
        int hash = 0;
        for (int i = 0; i < 1500; i++) hash = hash * 31 + run(i % 4, () -> {}).hashCode();
        System.out.println("warm " + hash);
        System.out.println("collected " + run(5, System::gc));
        System.out.println("deep " + run(1200, System::gc));
        takesRareBranch = true;
        System.out.println("deoptimized " + run(5, () -> {}));
        System.out.println("invalidated " + run(5, () -> shape = Later.make()));
        throwsAtBottom = true;
        System.out.println("thrown " + run(5, () -> {}));
        monitors();
    }
}
