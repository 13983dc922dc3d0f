// Keeps about MEGABYTES alive while it serves requests, and prints how many it has served per second.
// The sizes are for HotSpot's default layout; every VM holds the same objects.
import java.util.*;

public final class LiveHeap {
    interface Workload {
        long serve(SplittableRandom random);
    }

    record Item(long id, String name, int[] prices) {
        static Item of(long id, int version) {
            int[] prices = new int[8 + (int) (id & 7)];
            Arrays.fill(prices, version);
            return new Item(id, "item-" + id, prices);
        }

        long quote(int quantity) {
            List<Line> lines = new ArrayList<>();
            for (int price : prices) {
                lines.add(new Line(name, (long) price * quantity));
            }
            lastQuote = lines;
            return lines.get(quantity % lines.size()).cents();
        }
    }

    record Line(String name, long cents) {}

    static Object lastQuote;

    // Old entries die at random, which leaves holes everywhere and dirties cards everywhere.
    static final class Cache implements Workload {
        private final Map<Long, Item> items = new HashMap<>();
        private final long count;

        Cache(long bytes) {
            count = bytes / 210;
            for (long id = 0; id < count; id++) {
                items.put(id, Item.of(id, 0));
            }
        }

        public long serve(SplittableRandom random) {
            long id = random.nextLong(count), cents = 0;
            Item item = items.get(id);
            for (int quantity = 1; quantity <= 3; quantity++) {
                cents += item.quote(quantity);
            }
            items.put(id, Item.of(id, item.prices()[0] + 1));
            return cents;
        }
    }

    // Many small objects, which die in large groups. Each request builds four trees, and one of them stays.
    static final class Forest implements Workload {
        record Node(Node left, Node right, int value) {}

        private static final int DEPTH = 9;
        private final Node[] trees;

        Forest(long bytes) {
            trees = new Node[(int) (bytes / (24 << DEPTH))];
            Arrays.setAll(trees, i -> build(DEPTH, i));
        }

        static Node build(int depth, int value) {
            return depth == 0 ? null : new Node(build(depth - 1, value + 1), build(depth - 1, value + 2), value);
        }

        static long sum(Node node) {
            return node == null ? 0 : node.value() + sum(node.left()) + sum(node.right());
        }

        public long serve(SplittableRandom random) {
            int index = random.nextInt(trees.length);
            long total = sum(trees[index]);
            for (int i = 0; i < 3; i++) {
                total += sum(build(DEPTH, i));
            }
            trees[index] = build(DEPTH, index);
            return total;
        }
    }

    // The oldest entry dies first, and the entries are one long list.
    static final class Sessions implements Workload {
        private final LinkedHashMap<Long, byte[]> open = new LinkedHashMap<>();
        private long next;

        Sessions(long bytes) {
            while (next < bytes / 600) {
                open.put(next, new byte[(int) (next++ * 31 % 1024)]);
            }
        }

        public long serve(SplittableRandom random) {
            byte[] state = open.get(next - 1 - random.nextInt(1000));
            long cents = 0;
            for (int quantity = 1; quantity <= 4; quantity++) {
                cents += Item.of(next, state.length).quote(quantity);
            }
            open.pollFirstEntry();
            open.put(next++, new byte[random.nextInt(1024)]);
            return cents;
        }
    }

    // Nothing old changes, so a young pause has next to nothing to do.
    static final class Archive implements Workload {
        private final Forest forest;

        Archive(long bytes) {
            forest = new Forest(bytes);
        }

        public long serve(SplittableRandom random) {
            return Item.of(random.nextInt(1000), forest.trees.length).quote(1);
        }
    }

    static long sink;

    static double requestsPerSecond(Workload workload, SplittableRandom random, double seconds) {
        long start = System.nanoTime(), served = 0, elapsed;
        do {
            for (int i = 0; i < 200; i++, served++) {
                sink += workload.serve(random);
            }
        } while ((elapsed = System.nanoTime() - start) < seconds * 1e9);
        return served * 1e9 / elapsed;
    }

    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println("usage: LiveHeap cache|forest|sessions|archive MEGABYTES SECONDS");
            System.exit(2);
        }
        long bytes = Long.parseLong(args[1]) << 20, start = System.nanoTime();
        double seconds = Double.parseDouble(args[2]);
        Workload workload = switch (args[0]) {
            case "cache" -> new Cache(bytes);
            case "forest" -> new Forest(bytes);
            case "sessions" -> new Sessions(bytes);
            case "archive" -> new Archive(bytes);
            default -> throw new IllegalArgumentException("no workload " + args[0]);
        };
        System.out.println("built " + (System.nanoTime() - start) / 1e9);
        SplittableRandom random = new SplittableRandom(1);
        requestsPerSecond(workload, random, Math.max(1, seconds / 2));
        System.out.println("measuring");
        System.out.println("rate " + requestsPerSecond(workload, random, seconds));
    }
}
