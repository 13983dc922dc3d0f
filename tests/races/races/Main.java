package races;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Prints a line for each race that matches. tests/races/run explains the arguments, and judges the lines. */
public final class Main {
    private static final List<Class<?>> TOPICS =
            List.of(MemoryModel.class, Publication.class, Locks.class, Waiting.class, References.class,
                    Initialization.class, Invalidation.class, VirtualThreads.class);

    public static void main(String[] args) throws Throwable {
        long rounds = Long.parseLong(args[0]), patienceNanos = Long.parseLong(args[1]) * 1_000_000_000;
        boolean ignoresCost = Boolean.parseBoolean(args[2]);
        Pattern wanted = Pattern.compile(args[3]);
        for (Class<?> topic : TOPICS) {
            Class<?>[] types = topic.getDeclaredClasses();
            Arrays.sort(types, Comparator.comparing(Class::getName));
            for (Class<?> type : types) {
                Race race = type.getAnnotation(Race.class);
                if (race == null || !wanted.matcher(type.getName()).find()) continue;
                long share = ignoresCost ? rounds : Math.ceilDiv(rounds, race.cost());
                run(new Runner(type.asSubclass(Round.class)), share, patienceNanos);
            }
        }
    }

    private static void run(Runner runner, long rounds, long patienceNanos) throws Throwable {
        while (runner.rounds < rounds) runner.runBatch(rounds - runner.rounds);
        for (long start = System.nanoTime(); !runner.hasRaced() && System.nanoTime() - start < patienceNanos;)
            runner.runBatch(rounds);
        System.out.println(runner.report(runner.hasFailed() ? "FORBIDDEN" : runner.hasRaced() ? "ok" : "UNPROVEN"));
    }
}
