// Locks: transfers between accounts on one thread, with monitors, a ReentrantLock, atomics and a StringBuffer.
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

public final class Accounts implements LongSupplier {
    static final class Account {
        private long balance = 10_000;

        synchronized long balance() { return balance; }

        synchronized void add(long amount) { balance += amount; }
    }

    private final int[] choices = new Random(19).ints(300_000, 0, 256).toArray();
    private final Lock ledgerLock = new ReentrantLock();
    private final AtomicLong refusals = new AtomicLong();
    private long turnover;

    private boolean transfer(Account from, Account to, long amount) {
        synchronized (from) {
            if (from.balance() < amount) {
                refusals.incrementAndGet();
                return false;
            }
            from.add(-amount);
        }
        to.add(amount);
        ledgerLock.lock();
        try {
            turnover += amount;
        } finally {
            ledgerLock.unlock();
        }
        return true;
    }

    @Override
    public long getAsLong() {
        Account[] accounts = new Account[256];
        for (int i = 0; i < accounts.length; i++) {
            accounts[i] = new Account();
        }
        turnover = 0;
        refusals.set(0);
        StringBuffer marks = new StringBuffer();
        for (int i = 1; i < choices.length; i++) {
            marks.append(transfer(accounts[choices[i - 1]], accounts[choices[i] ^ i & 0xff], 100 + i % 900) ? '+' : '-');
        }
        return turnover * 31 + refusals.get() + marks.toString().hashCode() + accounts[7].balance();
    }
}
