package races;

import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Runs one race in batches of rounds, each batch on two new threads, and counts the outcomes. */
final class Runner {
    private static final int CHEAP_BATCH = 16384, LEAST_BATCH = 4, CHEAP_STRIDE = 4;
    private static final Duration HANG = Duration.ofMinutes(2);

    static Object garbage;

    private final Race race;
    private final Constructor<? extends Round> maker;
    private final long[][] counts = new long[10][10];
    private int batches;
    long rounds;

    Runner(Class<? extends Round> type) throws NoSuchMethodException {
        race = type.getAnnotation(Race.class);
        maker = type.getDeclaredConstructor();
    }

    void runBatch(long mostRounds) throws Throwable {
        Round[] batch = new Round[Math.clamp(mostRounds, 1, Math.max(CHEAP_BATCH / race.cost(), LEAST_BATCH))];
        for (int i = 0; i < batch.length; i++) batch[i] = maker.newInstance();
        Pace[] paces = Pace.pair();
        Thread[] sides = {
            start(race.isVirtual() || batches % 4 >= 2, batch, true, paces[0]),
            start(batches % 2 == 1, batch, false, paces[1]),
        };
        for (Thread side : sides) if (!side.join(HANG)) reportHang(sides);
        for (Round round : batch) {
            round.settle();
            counts[round.a][round.b]++;
        }
        batches++;
        rounds += batch.length;
    }

    private Thread start(boolean isVirtual, Round[] batch, boolean isFirst, Pace pace) {
        return (isVirtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
            try {
                runSide(batch, isFirst, pace);
            } catch (Throwable failure) {
                failure.printStackTrace();
                giveUp("FORBIDDEN exception");
            }
        });
    }

    private void runSide(Round[] batch, boolean isFirst, Pace pace) throws Throwable {
        int stride = race.cost() == 1 ? CHEAP_STRIDE : 1;
        boolean collects = race.collects();
        int fullCollectionAt = collects && isFirst == (batches % 3 == 0) ? Round.random(batch.length) : -1;
        for (int i = 0; i < batch.length; i++) {
            if (i % stride == 0) {
                pace.meet(i + 1);
                if (isFirst == (i / stride % 2 == 0)) Round.dawdle(); // or whoever came last would always go first
            }
            if (collects) garbage = new byte[Round.random(1024)];
            if (i == fullCollectionAt) System.gc();
            if (isFirst) batch[i].first();
            else batch[i].second();
        }
    }

    private void reportHang(Thread[] sides) {
        for (Thread side : sides)
            System.err.println(side + " is " + side.getState() + " at " + Arrays.toString(side.getStackTrace()));
        giveUp("FORBIDDEN hang");
    }

    /** The other side may wait for ever. */
    private void giveUp(String verdict) {
        System.out.println(report(verdict));
        Runtime.getRuntime().halt(1);
    }

    private Map<String, Long> outcomes() {
        Map<String, Long> seen = new TreeMap<>();
        for (int a = 0; a < 10; a++) for (int b = 0; b < 10; b++) if (counts[a][b] > 0) seen.put(a + "," + b, counts[a][b]);
        return seen;
    }

    private boolean hasSeen(String pattern) {
        return outcomes().keySet().stream().anyMatch(outcome -> outcome.matches(pattern.replace('?', '.')));
    }

    boolean hasFailed() {
        return Arrays.stream(race.forbidden()).anyMatch(this::hasSeen);
    }

    boolean hasRaced() {
        return Arrays.stream(race.witnesses()).allMatch(this::hasSeen);
    }

    String report(String verdict) {
        return "%-24s %-9s %9d  %s".formatted(maker.getDeclaringClass().getSimpleName(), verdict, rounds, outcomes());
    }
}
