// Thread switches, small: two threads take turns through wait and notify, park and unpark, and a queue.
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

public final class ThreadTurns implements LongSupplier {
    private static final int ROUNDS = 500;

    private final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
    private final Thread[] players = new Thread[2];
    private volatile int turn;
    private long sum;

    private synchronized void moveByMonitor(int player) throws InterruptedException {
        while (turn % 2 != player) {
            wait();
        }
        sum = sum * 31 + turn++;
        notify();
    }

    private void moveByPark(int player) {
        while (turn % 2 != player) {
            LockSupport.park();
        }
        sum = sum * 31 + turn;
        turn++;
        LockSupport.unpark(players[1 - player]);
    }

    private void moveByQueue(int player, int round) throws InterruptedException {
        if (player == 0) {
            queue.put(round);
        } else {
            sum += queue.take();
        }
    }

    private void play(int player, int game) {
        try {
            for (int round = 0; round < ROUNDS; round++) {
                switch (game) {
                    case 0 -> moveByMonitor(player);
                    case 1 -> moveByPark(player);
                    default -> moveByQueue(player, round);
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long getAsLong() {
        sum = turn = 0;
        try {
            for (int i = 0; i < 3; i++) {
                int game = i;
                players[0] = Thread.ofPlatform().unstarted(() -> play(0, game));
                players[1] = Thread.ofPlatform().unstarted(() -> play(1, game));
                players[1].start();
                players[0].start();
                players[0].join();
                players[1].join();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
