// References, small: a WeakHashMap, a soft cache, a weak listener and a ThreadLocal, among short-lived garbage.
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;

public final class WeakCaches implements LongSupplier {
    static final class Session {
        final int number;

        Session(int number) { this.number = number; }
    }

    private static final ThreadLocal<long[]> TOTAL = ThreadLocal.withInitial(() -> new long[1]);

    private final Session[] open = new Session[256];
    private final Reference<?>[] listeners = new Reference<?>[open.length];
    private final Reference<?>[] cache = new Reference<?>[1024];

    private int[] cached(int key) {
        int[] value = cache[key] == null ? null : (int[]) cache[key].get();
        if (value == null) {
            cache[key] = new SoftReference<>(value = new int[] {key, key * key});
        }
        return value;
    }

    @Override
    public long getAsLong() {
        Map<Session, Integer> attributes = new WeakHashMap<>();
        TOTAL.get()[0] = 0;
        for (int i = 0; i < 200_000; i++) {
            int place = i % open.length;
            Session session = open[place] = new Session(i);
            listeners[place] = new WeakReference<>(session);
            if (i % 8 == 0) {
                attributes.put(session, i);
                cache[i / 8 % cache.length] = null;
            }
            Session earlier = (Session) listeners[place / 2].get();
            TOTAL.get()[0] += earlier.number + attributes.getOrDefault(earlier, 1) + cached(i % cache.length)[1];
        }
        return TOTAL.get()[0];
    }
}
