// Collections: shortest paths and breadth-first search in a road network, behind a least-recently-used cache.
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;

public final class Routes implements LongSupplier {
    record Road(Town to, int length) {}

    static final class Town {
        final List<Road> roads = new ArrayList<>();
    }

    record Reach(Town town, int distance) implements Comparable<Reach> {
        @Override
        public int compareTo(Reach other) { return Integer.compare(distance, other.distance); }
    }

    private final List<Town> towns = new ArrayList<>();

    public Routes() {
        Random random = new Random(22);
        for (int i = 0; i < 2000; i++) {
            towns.add(new Town());
        }
        for (Town town : towns) {
            for (int i = 0; i < 4; i++) {
                town.roads.add(new Road(towns.get(random.nextInt(towns.size())), 1 + random.nextInt(300)));
            }
        }
    }

    private static long totalDistance(Town start) {
        Map<Town, Integer> distances = new HashMap<>();
        Queue<Reach> frontier = new PriorityQueue<>(List.of(new Reach(start, 0)));
        long total = 0;
        while (!frontier.isEmpty()) {
            Reach reach = frontier.remove();
            if (distances.putIfAbsent(reach.town(), reach.distance()) == null) {
                total += reach.distance();
                for (Road road : reach.town().roads) {
                    if (!distances.containsKey(road.to())) {
                        frontier.add(new Reach(road.to(), reach.distance() + road.length()));
                    }
                }
            }
        }
        return total;
    }

    private static int reachable(Town start) {
        Set<Town> seen = new HashSet<>(Set.of(start));
        Queue<Town> waiting = new ArrayDeque<>(seen);
        for (Town town; (town = waiting.poll()) != null;) {
            for (Road road : town.roads) {
                if (road.length() < 200 && seen.add(road.to())) {
                    waiting.add(road.to());
                }
            }
        }
        return seen.size();
    }

    @Override
    public long getAsLong() {
        Map<Integer, Long> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Long> eldest) { return size() > 4; }
        };
        long sum = 0;
        for (int query = 0; query < 100_000; query++) {
            sum += cache.computeIfAbsent(query / 4000 + query % 3, id -> totalDistance(towns.get(id)) + reachable(towns.get(id)));
        }
        return sum;
    }
}
