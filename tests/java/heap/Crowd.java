// flags: -Xmx24m
// Threads allocate, hash, lock, intern and collect at the same time.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
public class Crowd {
    static final AtomicReferenceArray<int[]> shared = new AtomicReferenceArray<>(2000);
    public static void main(String[] a) throws Exception {
        ConcurrentHashMap<Integer, String> map = new ConcurrentHashMap<>();
        AtomicLong wrong = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int n = 0; n < 8; n++) {
            Random random = new Random(n);
            Thread thread = new Thread(() -> {
                for (int i = 0; i < 20_000; i++) {
                    int[] fresh = new int[2 + random.nextInt(i % 100 == 0 ? 20_000 : 300)];
                    fresh[0] = System.identityHashCode(fresh);
                    fresh[fresh.length - 1] = fresh.length;
                    int[] old = shared.getAndSet(random.nextInt(shared.length()), fresh);
                    if (old != null) synchronized (old) {
                        int key = random.nextInt(5000);
                        String before = map.put(key, ("k" + key).intern());
                        if (before != null && before != ("k" + key).intern()) wrong.incrementAndGet();
                        if (old[0] != System.identityHashCode(old) || old[old.length - 1] != old.length) wrong.incrementAndGet();
                    }
                    if (i % 5000 == 0) System.gc();
                }
            });
            threads.add(thread);
            thread.start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(map.size() + " keys, " + wrong + " wrong");
    }
}
