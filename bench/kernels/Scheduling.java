// Collections: sorts jobs with a comparator chain, and runs them through a priority queue, a tree map and a deque.
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

public final class Scheduling implements LongSupplier {
    record Job(int id, int arrival, int length, String owner) {}

    private final List<Job> jobs = new ArrayList<>();

    public Scheduling() {
        Random random = new Random(6);
        for (int id = 0; id < 20_000; id++) {
            jobs.add(new Job(id, random.nextInt(5000), 1 + random.nextInt(400), "team" + random.nextInt(40)));
        }
    }

    @Override
    public long getAsLong() {
        List<Job> byArrival = new ArrayList<>(jobs);
        byArrival.sort(Comparator.comparingInt(Job::arrival).thenComparing(Job::owner));

        PriorityQueue<Job> waiting = new PriorityQueue<>(Comparator.comparingInt(Job::length).thenComparingInt(Job::id));
        TreeMap<Long, Job> finished = new TreeMap<>();
        Deque<Job> recent = new ArrayDeque<>();
        long clock = 0;
        long sum = 0;
        for (Job job : byArrival) {
            waiting.add(job);
            if (waiting.size() > 500) {
                Job next = waiting.poll();
                clock += next.length();
                finished.put(clock, next);
                recent.addLast(next);
                if (recent.size() > 16) {
                    sum += recent.removeFirst().id();
                }
            }
        }
        for (long time = 0; time < clock; time += 211) {
            Map.Entry<Long, Job> running = finished.ceilingEntry(time);
            sum = sum * 31 + running.getValue().id();
        }
        return sum;
    }
}
