import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** The parts of the language that javac turns into invokedynamic, in their usual shapes. */
final class Language {
    private enum Size { SMALL, LARGE }

    private sealed interface Shape {}

    private record Named(String name, int count) implements Shape {}

    private record Point(int x, int y) implements Shape {}

    private record Circle(double radius) implements Shape {}

    private record Box(double width, double height) implements Shape {}

    private record Wrapper(Object value) {}

    private record Pair(Object first, Object second) {}

    private record Row(long id, String text, boolean isSet) {}

    private record Account(String name, int age, double balance) {}

    private final List<Object> results = new ArrayList<>();

    static void train() {
        Language language = new Language();
        language.lambdas("text", 1, 2, 3);
        language.concatenations("text", Size.SMALL, 1, 2, 3, 'c', true);
        language.records();
        language.switches();
    }

    private void lambdas(String text, int number, long wide, double real) {
        Runnable plain = () -> {};
        Predicate<String> test = word -> word.length() > 1;
        Function<Object, String> virtual = Object::toString;
        Function<List<?>, Integer> throughInterface = List::size;
        ToIntFunction<String> parse = Integer::parseInt;
        Supplier<List<String>> constructor = ArrayList::new;
        IntFunction<String[]> array = String[]::new;
        Consumer<Object> bound = results::add;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        BiConsumer<String, Object> withThis = (key, value) -> results.add(value);
        IntBinaryOperator product = (a, b) -> a * b;
        IntPredicate withInt = value -> value > number;
        LongUnaryOperator withLong = value -> value + wide;
        DoubleUnaryOperator withDouble = value -> value * real;
        Supplier<Object> withTwo = () -> List.of(text, plain);
        Supplier<Object> withThree = () -> List.of(text, plain, test);
        Supplier<Object> withMixed = () -> text.charAt(number);
        Supplier<Object> withMixedOtherWay = () -> number > text.length();
        plain.run();
        withThis.accept(text, array.apply(1));
        bound.accept(List.of(test.test(text), virtual.apply(text), throughInterface.apply(constructor.get()),
                parse.applyAsInt("1"), sum.apply(1, 2), product.applyAsInt(2, 3), withInt.test(2),
                withLong.applyAsLong(1), withDouble.applyAsDouble(1), withTwo.get(), withThree.get(), withMixed.get(),
                withMixedOtherWay.get()));
    }

    /** A class is generated for each sequence of argument kinds, and shared by all sites with that sequence. */
    private void concatenations(String s, Object o, int i, long l, double d, char c, boolean z) {
        results.addAll(List.of("a" + s, s + s, s + "a", "a" + o + "b", "a" + i, "a" + l, "a" + d, "a" + c, "a" + z,
                "a" + s + "b" + s, s + "a" + i, s + "a" + l, s + "a" + d, s + "a" + c, s + "a" + z, i + "a" + s,
                l + "a" + s, d + "a" + s, c + "a" + s, i + "a" + i, l + "a" + l, d + "a" + d, i + "a" + l, i + "a" + d,
                s + s + s, s + s + i, s + i + s, s + i + i, i + s + s, i + "a" + i + i, s + s + s + s,
                s + s + s + s + s));
    }

    private void records() {
        for (Object item : List.of(new Named("a", 1), new Point(1, 2), new Circle(1), new Box(1, 2), new Wrapper("a"),
                new Pair("a", "b"), new Row(1, "a", true), new Account("a", 1, 2)))
            results.add(item.toString());
        for (Object item : List.of(new Named("a", 1), new Point(1, 2), new Circle(1), new Wrapper("a"),
                new Pair("a", "b")))
            results.add(item.equals(item) ? item.hashCode() : 0);
    }

    private void switches() {
        for (Shape shape : List.of(new Named("a", 1), new Point(1, 2), new Circle(1))) {
            results.add(switch (shape) {
                case Named(String name, int count) when count > 0 -> name;
                case Point(int x, int y) -> x + y;
                case Circle circle -> circle.radius();
                default -> shape;
            });
        }
        for (Object value : List.of("a", 1, Size.valueOf("LARGE"))) {
            results.add(switch (value) {
                case null -> 0;
                case String text -> text;
                case Integer number when number > 0 -> number;
                case Size size -> switch (size) {
                    case SMALL -> 1;
                    case LARGE -> 2;
                };
                default -> value;
            });
        }
    }
}
