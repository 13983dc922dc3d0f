// Polymorphism: sealed events go through pattern switches, filters and listeners.
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

public final class EventBus implements LongSupplier {
    enum Topic { ORDERS, STOCK, USERS }

    sealed interface Event {}
    record Placed(int item, int quantity) implements Event {}
    record Cancelled(int item, String reason) implements Event {}
    record Restocked(int item, int quantity) implements Event {}
    record Joined(String name) implements Event {}
    record Left(String name, int days) implements Event {}

    record Subscription(Predicate<Event> filter, Consumer<Event> listener) {}

    private final Map<Topic, List<Subscription>> subscriptions = new EnumMap<>(Topic.class);
    private final List<Event> events = new ArrayList<>();
    private final int[] stock = new int[64];
    private long revenue;
    private long users;

    public EventBus() {
        Random random = new Random(21);
        for (int i = 0; i < 5000; i++) {
            int item = random.nextInt(stock.length);
            events.add(switch (random.nextInt(10)) {
                case 0, 1, 2, 3, 4 -> new Placed(item, 1 + random.nextInt(20));
                case 5 -> new Cancelled(item, item % 2 == 0 ? "late" : "damaged");
                case 6, 7 -> new Restocked(item, 30);
                case 8 -> new Joined("user" + i);
                default -> new Left("user" + i, item);
            });
        }
        Predicate<Event> isLarge = event -> event instanceof Placed(int item, int quantity) && quantity > 15;
        subscribe(Topic.ORDERS, event -> true, this::adjustStock);
        subscribe(Topic.ORDERS, isLarge, event -> revenue += 100);
        subscribe(Topic.ORDERS, isLarge.negate(), event -> revenue += 3);
        subscribe(Topic.STOCK, event -> true, this::adjustStock);
        subscribe(Topic.USERS, event -> event instanceof Joined, event -> users++);
        subscribe(Topic.USERS, event -> event instanceof Left left && left.days() > 7, event -> users--);
    }

    private void subscribe(Topic topic, Predicate<Event> filter, Consumer<Event> listener) {
        subscriptions.computeIfAbsent(topic, unused -> new ArrayList<>()).add(new Subscription(filter, listener));
    }

    private static Topic topicOf(Event event) {
        return switch (event) {
            case Placed placed -> Topic.ORDERS;
            case Cancelled cancelled -> Topic.ORDERS;
            case Restocked restocked -> Topic.STOCK;
            case Joined joined -> Topic.USERS;
            case Left left -> Topic.USERS;
        };
    }

    private void adjustStock(Event event) {
        switch (event) {
            case Placed(int item, int quantity) when stock[item] >= quantity -> stock[item] -= quantity;
            case Cancelled(int item, String reason) -> stock[item] += reason.equals("late") ? 1 : 0;
            case Restocked(int item, int quantity) -> stock[item] += quantity;
            default -> revenue--;
        }
    }

    @Override
    public long getAsLong() {
        java.util.Arrays.fill(stock, 0);
        revenue = users = 0;
        for (int round = 0; round < 40; round++) {
            for (Event event : events) {
                for (Subscription subscription : subscriptions.get(topicOf(event))) {
                    if (subscription.filter().test(event)) {
                        subscription.listener().accept(event);
                    }
                }
            }
        }
        return revenue * 31 + users + stock[9];
    }
}
