// Locks, small: one thread takes monitors, nested ones too, and java.util.concurrent's locks, with no contention.
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;

public final class QuietLocks implements LongSupplier {
    static final class Account {
        private long balance;

        synchronized void deposit(long amount) { balance += amount; }

        synchronized void depositInParts(long amount, int parts) {
            deposit(amount / parts);
            if (parts > 1) {
                depositInParts(amount - amount / parts, parts - 1);
            }
        }

        synchronized long withdrawAll() {
            long all = balance;
            balance = 0;
            return all;
        }
    }

    private final Account[] accounts = new Account[1024];
    private final ReentrantLock lock = new ReentrantLock();
    private final ReentrantReadWriteLock ledger = new ReentrantReadWriteLock();

    public QuietLocks() {
        for (int i = 0; i < accounts.length; i++) {
            accounts[i] = new Account();
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            accounts[i * 31 & 1023].deposit(i);
            accounts[i * 17 & 1023].depositInParts(i, 1 + (i & 3));
            lock.lock();
            try {
                sum += i;
            } finally {
                lock.unlock();
            }
            var side = i % 8 == 0 ? ledger.writeLock() : ledger.readLock();
            side.lock();
            try {
                sum ^= accounts[i & 1023].withdrawAll();
            } finally {
                side.unlock();
            }
        }
        for (Account account : accounts) {
            sum += account.withdrawAll();
        }
        return sum;
    }
}
