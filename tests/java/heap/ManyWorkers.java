// flags: -Xmx28m -Xmn1m -XX:ParallelGCThreads=16 -XX:ParallelGCDelay=0
// Helpers join every collection at once, in a heap that is nearly full of shared objects, references, objects that
// stacks pin, and the stacks of virtual threads.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class ManyWorkers {
    static final class Cell {
        final int id, hash = System.identityHashCode(this);
        final int[] payload;
        final String name;
        Cell twin;

        Cell(int id) {
            this.id = id;
            payload = new int[id % 997 == 0 ? 5000 : id % 23];
            Arrays.fill(payload, id);
            name = id % 50 == 0 ? Integer.toString(id).intern() : null;
        }

        boolean isIntact() {
            for (int value : payload) {
                if (value != id) {
                    return false;
                }
            }
            return hash == System.identityHashCode(this) && (name == null || name == Integer.toString(id).intern());
        }
    }

    static final int COUNT = 60_000, THREADS = 200;
    // Both lead to the same cells, in opposite orders, so workers race for them.
    static final Cell[] forwards = new Cell[COUNT], backwards = new Cell[COUNT];
    static final Reference<?>[] weak = new Reference<?>[COUNT];
    static final AtomicInteger wrong = new AtomicInteger();

    static void check(boolean holds) {
        if (!holds) {
            wrong.incrementAndGet();
        }
    }

    static void replace(int id) {
        Cell cell = new Cell(id);
        cell.twin = cell;
        forwards[id] = backwards[COUNT - 1 - id] = cell;
        weak[id] = id % 2 == 0 ? new WeakReference<>(cell) : new SoftReference<>(cell);
    }

    static void verify(int id) {
        Cell cell = forwards[id];
        check(cell.id == id && cell.isIntact() && cell.twin == cell);
        check(backwards[COUNT - 1 - id] == cell && weak[id].get() == cell);
    }

    // Each thread has its own cells, and holds one in every frame while it is suspended.
    static void churn(int thread, Random random, int depth) {
        Cell held = new Cell(depth + 1);
        if (depth > 0) {
            churn(thread, random, depth - 1);
        }
        for (int i = 0; i < 30; i++) {
            int id = random.nextInt(COUNT / THREADS) * THREADS + thread;
            verify(id);
            replace(id);
        }
        Thread.yield();
        check(held.id == depth + 1 && held.isIntact());
    }

    static void fillTheRest(List<Object> ballast) {
        try {
            for (;;) {
                ballast.add(new long[200]);
            }
        } catch (OutOfMemoryError full) {
            for (int i = 0; i < 1500; i++) {
                ballast.removeLast();
            }
        }
    }

    static int countEnqueued(int count) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<?>> references = new ArrayList<>();
        Thread maker = new Thread(() -> {
            for (int i = 0; i < count; i++) {
                references.add(i % 2 == 0 ? new WeakReference<>(new Object(), queue)
                                          : new PhantomReference<>(new Object(), queue));
            }
        });
        maker.start();
        maker.join();
        Set<Reference<?>> seen = new HashSet<>();
        for (int tries = 0; seen.size() < count && tries < 50; tries++) {
            System.gc();
            for (Reference<?> next; seen.size() < count && (next = queue.remove(200)) != null;) {
                check(seen.add(next));
            }
        }
        check(seen.containsAll(references));
        return seen.size();
    }

    public static void main(String[] args) throws Exception {
        for (int id = 0; id < COUNT; id++) {
            replace(id);
        }
        List<Object> ballast = new LinkedList<>();
        for (int round = 0; round < 2; round++) {
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> results = new ArrayList<>();
                for (int i = 0; i < THREADS; i++) {
                    int thread = i;
                    results.add(threads.submit(() -> churn(thread, new Random(thread), 12)));
                }
                for (Future<?> result : results) {
                    result.get();
                }
            }
            if (round == 0) {
                fillTheRest(ballast);
            }
        }
        ballast.clear();
        System.out.println("enqueued " + countEnqueued(20_000));
        for (int id = 0; id < COUNT; id++) {
            verify(id);
        }
        System.out.println("wrong " + wrong);
    }
}
