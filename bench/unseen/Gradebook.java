// Streams: ranks, partitions, summarises and joins the marks of a school.
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public final class Gradebook implements LongSupplier {
    record Pupil(String name, int year, int[] marks) {
        double average() { return Arrays.stream(marks).average().orElse(0); }
    }

    private final List<Pupil> pupils;

    public Gradebook() {
        Random random = new Random(23);
        pupils = IntStream.range(0, 3000)
                .mapToObj(i -> new Pupil("pupil" + random.nextInt(2500), 7 + i % 6, random.ints(8, 20, 101).toArray()))
                .toList();
    }

    private long report() {
        String best = pupils.stream()
                .filter(pupil -> pupil.year() > 10)
                .sorted(Comparator.comparingDouble(Pupil::average).reversed())
                .limit(10)
                .map(Pupil::name)
                .collect(Collectors.joining(", "));
        Map<Boolean, Long> passes =
                pupils.stream().collect(Collectors.partitioningBy(pupil -> pupil.average() >= 60, Collectors.counting()));
        Map<Integer, Integer> topByYear =
                pupils.stream().collect(Collectors.toMap(Pupil::year, pupil -> pupil.marks()[0], Math::max, TreeMap::new));
        long names = pupils.stream().map(Pupil::name).distinct().count();
        long spread = pupils.stream().flatMapToInt(pupil -> Arrays.stream(pupil.marks())).summaryStatistics().getSum();
        int steps = Stream.iterate(1, n -> n < 20_000, n -> n + 3).map(n -> n % 7).reduce(0, Integer::sum);
        return best.hashCode() + passes.get(true) + topByYear.hashCode() + names + spread + steps;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            sum = sum * 31 + report();
        }
        return sum;
    }
}
