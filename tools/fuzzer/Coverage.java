import java.util.*;
import java.util.stream.Stream;

/** How many programs got how far into the compiler. A run in which few did has shown nothing, and fails. */
final class Coverage {
    /** Shares of fewer programs than this say little. */
    private static final int LEAST_PROGRAMS = 20;

    private record Demand(Mode mode, Outcome.Milestone milestone, int leastPercent) {}

    private static final List<Demand> DEMANDS = List.of(
        new Demand(Mode.TIER2, Outcome.Milestone.TIER2, 80),
        new Demand(Mode.TIER3, Outcome.Milestone.TIER3, 80),
        new Demand(Mode.TIER4, Outcome.Milestone.TIER4, 80),
        new Demand(Mode.TIER4, Outcome.Milestone.OSR, 5),
        new Demand(Mode.TIER4, Outcome.Milestone.DEOPTIMIZATION, 30),
        new Demand(Mode.STRESS, Outcome.Milestone.DEOPTIMIZATION, 40),
        new Demand(Mode.TIERED, Outcome.Milestone.TIER4, 80));
    private static final List<Demand> WARM_DEMANDS = List.of(
        new Demand(Mode.XINT, Outcome.Milestone.CACHED_CLASS, 95),
        new Demand(Mode.TIER3, Outcome.Milestone.CACHED_CODE, 70),
        new Demand(Mode.TIER4, Outcome.Milestone.CACHED_CODE, 70),
        new Demand(Mode.BACKGROUND, Outcome.Milestone.CACHED_CODE, 30));

    private final Map<Mode, List<Outcome>> outcomes = new EnumMap<>(Mode.class);
    private final Map<Mode, Integer> foreignCompiles = new EnumMap<>(Mode.class);

    synchronized void addForerunners(Mode mode, Collection<Outcome> more) {
        for (Outcome outcome : more) foreignCompiles.merge(mode, outcome.compiles, Integer::sum);
    }

    synchronized void add(Mode mode, Collection<Outcome> more) {
        outcomes.computeIfAbsent(mode, _ -> new ArrayList<>()).addAll(more);
    }

    private long count(Mode mode, Outcome.Milestone milestone) {
        return outcomes.get(mode).stream().filter(outcome -> outcome.milestones.contains(milestone)).count();
    }

    /** Prints the table, and returns whether every demand is met. */
    boolean report(Cache cache) {
        System.out.print("mode       programs  compiles");
        for (Outcome.Milestone milestone : Outcome.Milestone.values()) System.out.print("  " + label(milestone));
        System.out.println();
        outcomes.forEach((mode, all) -> {
            System.out.printf("%-10s %8d  %8d", mode, all.size(), all.stream().mapToInt(outcome -> outcome.compiles).sum());
            for (Outcome.Milestone milestone : Outcome.Milestone.values())
                System.out.printf("  %" + label(milestone).length() + "d", count(mode, milestone));
            System.out.println();
        });
        boolean isEnough = true;
        if (cache == Cache.FOREIGN) System.out.println("Compiles that the foreign programs made first: " + foreignCompiles);
        for (Demand demand : Stream.concat(DEMANDS.stream(), cache == Cache.WARM ? WARM_DEMANDS.stream() : Stream.of()).toList()) {
            int programs = outcomes.getOrDefault(demand.mode, List.of()).size();
            if (programs < LEAST_PROGRAMS || count(demand.mode, demand.milestone) * 100 >= (long) programs * demand.leastPercent) continue;
            System.out.printf("Too few programs reached %s in mode %s: under %d%%%n", label(demand.milestone), demand.mode, demand.leastPercent);
            isEnough = false;
        }
        return isEnough;
    }

    private static String label(Outcome.Milestone milestone) {
        return "%5s".formatted(milestone.name().toLowerCase().replace('_', '-'));
    }
}
