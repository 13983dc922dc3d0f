// Loops that would run for years, with no poll in their bodies, still let collections through. Those move the arrays
// that other loops reach only through pointers far outside them.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
import java.util.concurrent.CountDownLatch;
import java.util.function.LongUnaryOperator;

public class EndlessLoops {
    static final int FAR = 1_000_000;
    static volatile boolean done;
    static volatile long sink;

    static long rising(long n) {
        long x = 1;
        for (long i = 0; i < n; i++) x = x * 3 + i;
        return x;
    }

    static long testedLast(long n) {
        long x = 1;
        do x = x * 5 ^ n; while (--n > 0);
        return x;
    }

    static long nested(long n) {
        int x = 1, limit = (int) Math.min(n / 20, 60_000);
        for (int i = 0; i < limit; i++) for (int j = 0; j < limit; j++) for (int k = 0; k < limit; k++) x = x * 3 + k;
        return x;
    }

    // These two end only for a small argument: otherwise the counter wraps, and passes its test again.
    static long upToTheLastInt(long n) {
        int x = 1, last = (int) Math.min(n, Integer.MAX_VALUE);
        for (int i = 0; i <= last; i++) x = x * 3 + i;
        return x;
    }

    static long pastTheLastInt(long n) {
        int x = 1, limit = (int) Math.min(n, Integer.MAX_VALUE);
        for (int i = 0; i < limit; i += 2) x = x * 3 + i;
        return x;
    }

    static long farIndices(int offset, int length) {
        int[] a = new int[length];
        for (int i = offset; i < offset + length; i++) a[i - offset] = i;
        long sum = 0;
        for (int pass = 0; pass < 3; pass++) for (int i = -offset; i < length - offset; i++) sum += a[i + offset];
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 500; i++) sink = farIndices(FAR, 1000);
        Thread collector = new Thread(() -> {
            while (!done) {
                System.gc();
                for (int i = 0; i < 4; i++) sink = new long[50_000].length;
            }
        });
        collector.start();
        long sum = 0;
        for (int i = 0; i < 40; i++) sum = sum * 31 + farIndices(FAR + i, i % 8 == 0 ? 140_000 : 4000);
        done = true;
        collector.join();
        System.out.println("far indices " + sum);

        LongUnaryOperator[] loops = {EndlessLoops::rising, EndlessLoops::testedLast, EndlessLoops::nested,
            EndlessLoops::upToTheLastInt, EndlessLoops::pastTheLastInt};
        for (LongUnaryOperator loop : loops) for (int i = 0; i < 1000; i++) sum += loop.applyAsLong(400);
        CountDownLatch started = new CountDownLatch(loops.length);
        for (LongUnaryOperator loop : loops) {
            Thread.ofPlatform().daemon().start(() -> {
                started.countDown();
                sink = loop.applyAsLong(1L << 60);
                System.out.println("an endless loop has ended");
            });
        }
        started.await();
        for (int i = 0; i < 3; i++) {
            Thread.sleep(20);
            System.gc();
        }
        System.out.println("collected " + sum);
    }
}
