// Streams, small: pipelines over a handful of elements, where building them is most of the cost.
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public final class ShortStreams implements LongSupplier {
    private final List<List<String>> tagLists = IntStream.range(0, 2000)
            .mapToObj(i -> IntStream.range(0, i % 7).mapToObj(k -> "tag" + (i * 31 + k * 17) % 23).toList())
            .toList();

    private static long score(List<String> tags) {
        long score = tags.stream().filter(tag -> tag.endsWith("1")).count();
        score += tags.stream().mapToInt(String::length).max().orElse(-1);
        score += tags.stream().anyMatch("tag7"::equals) ? 5 : 0;
        score += tags.stream().sorted().distinct().limit(3).collect(Collectors.joining("/")).length();
        score += Stream.concat(tags.stream(), Stream.of("all")).map(String::length).collect(Collectors.toSet()).size();
        return score + tags.stream().skip(1).findFirst().map(String::hashCode).orElse(0);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (List<String> tags : tagLists) {
                sum = sum * 31 + score(tags);
            }
        }
        return sum;
    }
}
