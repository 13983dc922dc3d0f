// Two threads, locks and exceptions: pool workers reserve stock under a read-write lock, and retry when refused.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;

public final class Warehouse implements LongSupplier {
    static final class Shelf {
        private final ReadWriteLock lock = new ReentrantReadWriteLock();
        private int items;

        int count() {
            lock.readLock().lock();
            try {
                return items;
            } finally {
                lock.readLock().unlock();
            }
        }

        void change(int by) {
            lock.writeLock().lock();
            try {
                if (items + by < 0) {
                    throw new IllegalStateException("only " + items + " left");
                }
                items += by;
            } finally {
                lock.writeLock().unlock();
            }
        }
    }

    private final ExecutorService pool = Executors.newFixedThreadPool(2, Thread.ofPlatform().daemon().factory());
    private final LongAdder refills = new LongAdder();
    private long shipped;

    private synchronized void ship(int items) {
        shipped += items;
    }

    private long serve(int aisle) {
        Shelf[] shelves = {new Shelf(), new Shelf(), new Shelf()};
        long seen = 0;
        int parcel = 0;
        for (int order = 0; order < 4000; order++) {
            Shelf shelf = shelves[(order + aisle) % shelves.length];
            int wanted = 1 + order % 7;
            try {
                shelf.change(-wanted);
            } catch (IllegalStateException refused) {
                refills.increment();
                shelf.change(200 + refused.getMessage().length() - wanted);
            }
            seen += shelf.count();
            parcel += wanted;
            if (parcel > 100) {
                ship(parcel);
                parcel = 0;
            }
        }
        return seen;
    }

    @Override
    public long getAsLong() {
        shipped = 0;
        List<Callable<Long>> tasks = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            int aisle = i;
            tasks.add(() -> serve(aisle));
        }
        long sum = 0;
        try {
            for (Future<Long> result : pool.invokeAll(tasks)) {
                sum = sum * 31 + result.get();
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
        return sum + shipped + refills.sumThenReset();
    }
}
