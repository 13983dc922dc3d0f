// References, large: a collection meets a million weak, soft and phantom ones. A quarter of the referents have died, and
// their references are taken from a queue or run by a Cleaner.
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;

public final class ReferenceFlood implements LongSupplier {
    private static final int COUNT = 1_000_000;
    private static final int CLEANED = 20_000;
    /** No VM promises to clear every reference at once, so the last few are not awaited. */
    private static final int STRAGGLERS = 100;

    private final Cleaner cleaner = Cleaner.create();

    private static Reference<int[]> refer(int i, int[] referent, ReferenceQueue<int[]> queue) {
        return switch (i % 8) {
            case 0, 1 -> new PhantomReference<>(referent, queue);
            case 2, 3 -> new SoftReference<>(referent);
            default -> new WeakReference<>(referent, queue);
        };
    }

    @Override
    public long getAsLong() {
        ReferenceQueue<int[]> queue = new ReferenceQueue<>();
        Reference<?>[] references = new Reference<?>[COUNT];
        int[][] kept = new int[COUNT][];
        for (int i = 0; i < COUNT; i++) {
            int[] referent = {i};
            kept[i] = i % 4 == 0 ? null : referent;
            references[i] = refer(i, referent, queue);
        }
        CountDownLatch cleaned = new CountDownLatch(CLEANED - STRAGGLERS);
        for (int i = 0; i < CLEANED; i++) {
            cleaner.register(new int[] {i}, cleaned::countDown);
        }
        System.gc();
        try {
            for (int i = 0; i < COUNT / 4 - STRAGGLERS; i++) {
                queue.remove();
            }
            cleaned.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        long sum = 0;
        for (int i = 0; i < COUNT; i++) {
            sum += kept[i] != null && references[i].get() instanceof int[] referent ? referent[0] : 0;
        }
        Reference.reachabilityFence(kept);
        return sum;
    }
}
