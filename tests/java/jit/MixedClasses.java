// Clones, copies, array stores and interface tests at sites that see several classes; and remainders of doubles.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=MixedClasses*::hot*,MixedClasses*::copy
import java.io.Serializable;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

public class MixedClasses {
    abstract static class Page {
        volatile long position = 5;
        Object key = "key";

        Page copy() throws CloneNotSupportedException {
            Page copy = (Page) clone();
            copy.position++;
            return copy;
        }

        @Override
        public String toString() { return getClass().getSimpleName() + position + key; }
    }

    static class Leaf extends Page implements Cloneable, Serializable {}
    static class Fixed extends Page {}
    static class Wide extends Page implements Cloneable {
        long a = 1, b, c, d, e, f, g, h, i, j, k, l = 12;

        @Override
        public String toString() { return super.toString() + a + l; }
    }

    static Object[] hotClone(Object[] array) { return array.clone(); }
    static Object[] hotGrow(Object[] array, int length) { return Arrays.copyOf(array, length); }
    static Object[] hotCopy(Object[] array, int length, Class<? extends Object[]> type) { return Arrays.copyOf(array, length, type); }
    static Object[] hotRange(Object[] array, int from, int to, Class<? extends Object[]> type) { return Arrays.copyOfRange(array, from, to, type); }
    static double hotRemainder(double a, double b) { return a % b; }
    static Object hotLookUp(ConcurrentHashMap<Object, Object> map, Object key) { return map.get(key); }

    static Object[] hotStore(Object[] array, Object value) {
        array[0] = value;
        return array;
    }

    static int hotTests(Object object, Class<?> c) {
        boolean isSerializable = object instanceof Serializable;
        if (object instanceof Comparable) return ((CharSequence) object).length();
        return (isSerializable ? 10 : 20) + (c.isInstance(object) ? 1 : 2);
    }

    static final Random random = new Random(29);
    static final Map<String, Integer> digests = new TreeMap<>();

    /** Mostly the first. */
    @SafeVarargs
    static <T> T any(T... choices) { return choices[random.nextInt(3) > 0 ? 0 : random.nextInt(choices.length)]; }

    static void note(String topic, Callable<Object> action) {
        String text;
        try {
            Object result = action.call();
            text = result instanceof Object[] array ? array.getClass().getName() + Arrays.toString(array) : String.valueOf(result);
        } catch (Exception e) {
            text = e.getClass().getName();
        }
        digests.merge(topic, text.hashCode(), (before, hash) -> 31 * before + hash);
    }

    static Object[] array() {
        return MixedClasses.<Object[]>any(new Object[] {"a", "b"}, new String[] {"c", null, "d"}, new Object[] {"e", 1}, new Integer[0], new Comparable<?>[40], null);
    }

    static Object object() { return MixedClasses.<Object>any(new Leaf(), new Wide(), "text", 1, null); }

    @SuppressWarnings("unchecked")
    static Class<? extends Object[]> type() {
        return (Class<? extends Object[]>) MixedClasses.<Class<?>>any(Object[].class, String[].class, Comparable[].class, int[].class, String.class, null);
    }

    static double number() {
        double whole = random.nextLong() >> random.nextInt(64);
        return any(whole, whole, Math.nextDown(whole), whole / 10, 0.1, 3.0, 0.0, -0.0, Double.NaN, 1 / 0.0, Double.MIN_VALUE, 1e300);
    }

    public static void main(String[] args) {
        ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>(Map.of("text", 1, 1, 2));
        for (int round = 0; round < 6000; round++) {
            note("clone", () -> any(new Leaf(), new Wide(), new Wide(), new Fixed()).copy());
            note("clone of an array", () -> hotClone(array()));
            note("copyOf", () -> hotGrow(array(), random.nextInt(50) - 1));
            note("copyOf as", () -> hotCopy(array(), random.nextInt(5) - 1, type()));
            note("copyOfRange", () -> hotRange(array(), any(0, 1, 2, 3, -1), any(2, 0, 3, 9, -2), type()));
            note("store", () -> hotStore(array(), object()));
            note("tests", () -> hotTests(object(), any(Leaf.class, Page.class, Cloneable.class, int.class)));
            note("look-up", () -> hotLookUp(map, object()));
            note("remainder", () -> Double.doubleToLongBits(hotRemainder(number(), number())));
        }
        digests.forEach((topic, digest) -> System.out.println(topic + " " + digest));
    }
}
