// A class that was inlined into long-lived code, and named by its profiles, is still unloaded; the code then serves the next one.
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

public class HotUnloading {
    public static class Step implements IntUnaryOperator {
        static final int[] TABLE = {3, 5, 7, 11};
        public int applyAsInt(int x) { return x * TABLE[x & 3] + "step".length(); }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long sum;

    static int apply(IntUnaryOperator step, int x) { return step.applyAsInt(x) + 1; }

    static WeakReference<ClassLoader> useOnce(byte[] bytes) throws Exception {
        Loader loader = new Loader();
        IntUnaryOperator step = (IntUnaryOperator) loader.define(bytes).getConstructor().newInstance();
        for (int i = 0; i < 30_000; i++) sum += apply(step, i);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = HotUnloading.class.getResourceAsStream("HotUnloading$Step.class").readAllBytes();
        for (int round = 0; round < 5; round++) {
            var result = new java.util.concurrent.FutureTask<>(() -> useOnce(bytes));
            Thread user = new Thread(result);
            user.start();
            user.join();
            WeakReference<ClassLoader> loader = result.get();
            for (int i = 0; i < 500 && !loader.refersTo(null); i++) {
                System.gc();
                Thread.sleep(10);
            }
            System.out.println(sum + " unloaded " + loader.refersTo(null));
        }
    }
}
