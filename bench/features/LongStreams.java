// Streams, large: long pipelines with boxes, collectors, flatMap and sorting, sequential and parallel.
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

public final class LongStreams implements LongSupplier {
    record Reading(int id, String station, int value) {}

    private final List<Reading> readings = IntStream.range(0, 100_000)
            .mapToObj(i -> new Reading(i, "station" + i * 31 % 500, i * 7919 % 1000))
            .toList();

    @Override
    public long getAsLong() {
        long sum = readings.stream().filter(r -> r.value() > 100).map(Reading::station).mapToInt(String::length).sum();
        Map<String, Long> totals = readings.stream()
                .collect(Collectors.groupingBy(Reading::station, Collectors.summingLong(Reading::value)));
        sum += totals.get("station7");
        sum += readings.stream().flatMap(r -> Stream.of(r.id(), r.value())).filter(n -> n % 3 == 0).distinct().count();
        sum += readings.stream()
                .filter(r -> r.id() % 8 == 0)
                .sorted(Comparator.comparing(Reading::station).thenComparingInt(Reading::value))
                .limit(100)
                .mapToLong(Reading::id)
                .sum();
        sum += Stream.iterate(1L, n -> n * 3 % 1_000_003).limit(100_000).reduce(0L, Long::sum);
        sum += readings.parallelStream().collect(Collectors.partitioningBy(r -> r.value() % 2 == 0)).get(true).size();
        return sum + LongStream.range(0, 1_000_000).parallel().map(n -> n * n).filter(n -> n % 7 == 1).sum();
    }
}
