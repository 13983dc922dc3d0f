// Streams: the pipelines of a sales report, over long lists and over many short ones.
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public final class Streams implements LongSupplier {
    record Line(String product, int quantity, long cents) {}

    record Order(int id, String region, List<Line> lines) {
        long total() {
            return lines.stream().mapToLong(line -> line.quantity() * line.cents()).sum();
        }
    }

    private static final String[] REGIONS = {"north", "south", "east", "west", "centre"};
    private final List<Order> orders = new ArrayList<>();

    public Streams() {
        Random random = new Random(7);
        for (int id = 0; id < 5000; id++) {
            List<Line> lines = new ArrayList<>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                lines.add(new Line("item" + random.nextInt(200), 1 + random.nextInt(9), 100 + random.nextInt(5000)));
            }
            orders.add(new Order(id, REGIONS[random.nextInt(REGIONS.length)], lines));
        }
    }

    private long report() {
        Map<String, Long> byRegion =
                orders.stream().collect(Collectors.groupingBy(Order::region, Collectors.summingLong(Order::total)));
        List<Integer> bulky = orders.stream()
                .filter(order -> order.lines().stream().anyMatch(line -> line.quantity() > 7))
                .map(Order::id)
                .toList();
        long dearUnits = orders.stream()
                .flatMap(order -> order.lines().stream())
                .filter(line -> line.cents() > 2500)
                .mapToInt(Line::quantity)
                .sum();
        long squares = IntStream.range(0, 50_000).filter(n -> n % 3 != 0).mapToLong(n -> (long) n * n).sum();
        return byRegion.get("east") + bulky.size() * 31L + dearUnits + squares;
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
