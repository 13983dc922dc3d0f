// Hot reflective sites with constant, few and many members, which then meet what their profiles have not seen.
// flags: -XX:-TieredCompilation -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Reflective::lambda*
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

public class Reflective {
    static final int WARM = 4000;
    static final Method SCALE = method(Bean.class, "scale"), HIDDEN = method(ReflectiveStranger.class, "hidden");
    static final Method INSPECT = method(Reflective.class, "inspect");
    static final Field COUNT = field("count");
    static final Bean BEAN = new Bean();

    interface Named {
        String name();
        int size();
        long weight();
    }

    static class Bean implements Named {
        boolean flag; byte tiny; char letter; short small; int count; long big; float ratio; double mass; String text;
        volatile int shared;
        static long total;

        Bean() {}
        Bean(int count) { this.count = 100 / count; }
        Bean(String text) { this.text = text; }
        Bean(double mass) { this.mass = mass; }

        float scale(long x, int divisor) { return x < 0 ? (Integer) (Object) text : x / divisor * 0.5f; }
        long add(long x, int y) { return x + y; }
        long subtract(long x, int y) { return x - y; }
        long multiply(long x, int y) { return x * y; }
        long and(long x, int y) { return x & y; }
        long or(long x, int y) { return x | y; }
        long xor(long x, int y) { return x ^ y; }
        static long shift(long x, int y) { return x << y; }
        int putFlag(boolean x) { return x ? 1 : 2; }
        int putTiny(byte x) { return x; }
        int putLetter(char x) { return x; }
        short putSmall(short x) { return (short) (x >> 1); }
        double putRatio(float x) { return x; }
        private float putMass(double x) { return (float) x; }
        String putText(String x) { return x; }
        void putBig(long x) { big = x; }
        long spill(int a, long b, float c, String d, double e, byte f, Object g) {
            return a + b + (long) c + d.length() + (long) e + f + g.hashCode();
        }
        public String name() { return "bean"; }
        public int size() { return 1; }
        public long weight() { return 2; }
    }

    static class Heir extends Bean {
        @Override long add(long x, int y) { return -1; }
        @Override public int size() { return 7; }
    }

    static Method method(Class<?> c, String name) {
        return Arrays.stream(c.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findFirst().orElseThrow();
    }

    static Method[] methods(Class<?> c, String names) {
        return Arrays.stream(names.split(" ")).map(name -> method(c, name)).toArray(Method[]::new);
    }

    static Field field(String name) {
        return Arrays.stream(Bean.class.getDeclaredFields()).filter(f -> f.getName().equals(name)).findFirst().orElseThrow();
    }

    /** Gets -1 for the warm-up, and then each surprise in turn. */
    interface Site {
        Object call(int i, int surprise) throws Throwable;
    }

    static String describe(Throwable thrown) {
        String top = thrown.getStackTrace()[0].getMethodName().replaceFirst("lambda.*", "lambda");
        return thrown.getClass().getSimpleName() + "@" + top
            + (thrown instanceof InvocationTargetException ? " of " + describe(thrown.getCause()) : "");
    }

    static void run(String title, int surprises, Site site) {
        long hash = 0;
        TreeMap<String, Integer> failures = new TreeMap<>();
        for (int i = 0; i < 2 * WARM; i++) {
            try {
                hash = hash * 31 + Objects.hashCode(site.call(i, i < WARM || i % 20 != 0 ? -1 : i / 20 % surprises));
            } catch (Throwable thrown) {
                failures.merge(describe(thrown), 1, Integer::sum);
            }
        }
        System.out.println(title + " " + hash + " " + failures);
    }

    static void methods() {
        Bean heir = new Heir();
        BEAN.text = "text";
        run("constant", 7, (i, s) -> SCALE.invoke(s == 0 ? null : s == 1 ? "other" : BEAN,
            s == 2 ? (Object) i : s == 3 ? (Object) "x" : (Object) (s == 4 ? -1L : 1000L * i),
            s == 5 ? null : (Object) (s == 6 ? 0 : 3)));
        Method[] sums = methods(Bean.class, "add subtract multiply shift");
        run("one", 4, (i, s) -> sums[Math.max(s, 0)].invoke(s == 0 ? heir : BEAN, 500L + i, 7));
        run("two", 4, (i, s) -> sums[s < 0 ? i & 1 : s].invoke(BEAN, 500L + i, 7));
        run("many", 4, (i, s) -> sums[s == 0 ? 3 : i % 3].invoke(s == 1 ? heir : BEAN,
            s == 2 ? (Object) 'a' : (Object) (long) i, s == 3 ? (Object) 1L : (Object) i));
        run("static or not", 1, (i, s) -> sums[i & 3].invoke(BEAN, 500L + i, 7));
        Method[] puts = methods(Bean.class, "putFlag putTiny putLetter putSmall putRatio putMass putText putBig");
        puts[5].setAccessible(true);
        Object[] values = {true, (byte) -5, '\uff00', (short) -1234, -2.5f, 1e100, "t", -1L << 40, null};
        run("mixed", 9, (i, s) -> puts[s < 0 ? i & 7 : i / 20 & 7].invoke(BEAN, values[s < 0 ? i & 7 : s]));
        Method[] alike = methods(Bean.class, "add subtract multiply and or xor");
        run("alike", 3, (i, s) -> alike[i % 6].invoke(s == 0 ? heir : BEAN, s == 1 ? (Object) i : (Object) (500L + i),
            s == 2 ? null : (Object) 7));
        Method[] inherited = {method(Named.class, "size"), method(Named.class, "weight"), method(Bean.class, "size"),
            method(Bean.class, "weight"), method(Bean.class, "name"), method(Named.class, "name")};
        run("inherited", 1, (i, s) -> inherited[i % 6].invoke(s == 0 ? "other" : i % 5 == 0 ? heir : BEAN));
        Method[] named = methods(Named.class, "name size weight");
        run("interface", 2, (i, s) -> named[i % 3].invoke(s == 0 ? heir : s == 1 ? "other" : BEAN));
        Method spill = method(Bean.class, "spill");
        run("spill", 1, (i, s) -> spill.invoke(BEAN, i, 2L, 3f, "four", 5.0, (byte) -6, s == 0 ? null : "g"));
        Method[] any = {spill, sums[0], named[0]};
        Object[][] lists = {{1, 2L, 3f, "four", 5.0, (byte) -6, "g"}, {1L, 2}, null};
        run("any length", 3, (i, s) -> any[i % 3].invoke(BEAN, lists[s < 0 ? i % 3 : s]));
        IntUnaryOperator doubler = x -> 1000 / x;
        IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(Reflective.class.getClassLoader(),
            new Class<?>[] {IntUnaryOperator.class}, (self, method, arguments) -> method.invoke(doubler, arguments));
        run("proxy", 2, (i, s) -> proxy.applyAsInt(s < 0 ? i + 1 : s));
    }

    @SuppressWarnings("deprecation")
    private static int inspect() {
        INSPECT.setAccessible(false);
        return INSPECT.isAccessible() ? -1 : INSPECT.getModifiers();
    }

    static void access() throws Exception {
        run("revoked", 2, (i, s) -> {
            if (i == 0 || s >= 0)
                HIDDEN.setAccessible(s != 0);
            return HIDDEN.invoke(null);
        });
        Method[] guarded = methods(ReflectiveStranger.class, "open other third hidden");
        run("checked", 1, (i, s) -> guarded[s == 0 ? 3 : i % 3].invoke(null));
        Method[] copies = {method(ReflectiveStranger.class, "hidden"), method(ReflectiveStranger.class, "hidden")};
        copies[0].setAccessible(true);
        run("copies", 2, (i, s) -> copies[Math.max(s, 0)].invoke(null));
        Method[] sensitive = {Runtime.class.getMethod("version"), MethodHandles.class.getMethod("lookup")};
        run("caller", 2, (i, s) -> sensitive[Math.max(s, 0)].invoke(null) instanceof MethodHandles.Lookup lookup
            ? lookup.lookupClass().getName() : "");
        run("itself", 1, (i, s) -> {
            INSPECT.setAccessible(true);
            return INSPECT.invoke(null);
        });
        Field[] finals = {ReflectiveStranger.class.getDeclaredField("fixed"), ReflectiveStranger.class.getDeclaredField("fixed")};
        finals[0].setAccessible(true);
        ReflectiveStranger stranger = new ReflectiveStranger();
        run("final", 2, (i, s) -> {
            finals[Math.max(s, 0)].setInt(stranger, i);
            return finals[1].get(stranger);
        });
    }

    static void fieldsAndConstructors() throws Exception {
        run("constant field", 3, (i, s) -> {
            COUNT.set(s == 0 ? null : BEAN, s == 1 ? (Object) 'c' : s == 2 ? (Object) 1L : (Object) i);
            return COUNT.getDouble(BEAN) + BEAN.count;
        });
        Field[] fields = Arrays.stream("flag tiny letter small count big ratio mass text shared total".split(" "))
            .map(Reflective::field).toArray(Field[]::new);
        Object[] values = {true, (byte) -5, '\uff00', (short) -1234, 9, -1L << 40, -2.5f, 1e100, "t"};
        run("fields", 11, (i, s) -> {
            int index = s < 0 ? i % 9 : s;
            fields[index].set(BEAN, values[i % 9]);
            return fields[index].get(BEAN);
        });
        Object[] arrays = {new boolean[2], new byte[2], new char[2], new short[2], new int[2], new long[2],
            new float[2], new double[2], new String[2], "no array"};
        run("arrays", 10, (i, s) -> {
            Object array = arrays[s < 0 ? i % 9 : s];
            Array.set(array, s == 0 ? 2 : Array.getLength(array) - 1, values[i % 9]);
            return Array.get(array, 1);
        });
        List<Constructor<Bean>> makers = List.of(Bean.class.getDeclaredConstructor(int.class),
            Bean.class.getDeclaredConstructor(String.class), Bean.class.getDeclaredConstructor(double.class));
        Constructor<?>[] plain = {Bean.class.getDeclaredConstructor(), Heir.class.getDeclaredConstructor(),
            Object.class.getConstructor(), ArrayList.class.getConstructor(), TreeMap.class.getConstructor(),
            String.class.getConstructor(), StringBuilder.class.getConstructor()};
        run("many constructors", 1, (i, s) -> plain[i % 7].newInstance(s == 0 ? new Object[1] : null).getClass().getName());
        run("constructor", 2, (i, s) -> makers.get(Math.max(s, 0)).newInstance(s < 0 ? i % 9 + 1 : 0).count);
        Object[] seeds = {4, "s", 2.0, 0};
        run("constructors", 4, (i, s) -> {
            Bean made = makers.get(i % 3).newInstance(seeds[s < 0 ? i % 3 : s]);
            return made.count + made.text + made.mass;
        });
    }

    static void handles() throws Exception {
        List<MethodHandle> sums = new ArrayList<>();
        for (Method method : methods(Bean.class, "add subtract multiply"))
            sums.add(MethodHandles.lookup().unreflect(method));
        sums.add(MethodHandles.lookup().unreflect(method(Named.class, "size")));
        Bean heir = new Heir();
        run("handle", 4, (i, s) -> (long) sums.get(Math.max(s, 0)).invokeExact((Bean) (s == 0 ? heir : BEAN), (long) i, 3));
        run("handles", 2, (i, s) ->
            (long) sums.get(i % 3).invokeExact((Bean) (s == 0 ? heir : s == 1 ? null : BEAN), (long) i, 3));
        List<MethodHandle> more = new ArrayList<>(sums.subList(0, 3));
        for (Method method : methods(Bean.class, "and or xor"))
            more.add(MethodHandles.lookup().unreflect(method));
        run("many handles", 2, (i, s) ->
            (long) more.get(i % 6).invokeExact((Bean) (s == 0 ? heir : s == 1 ? null : BEAN), (long) i, 3));
        VarHandle[] variables = {MethodHandles.lookup().unreflectVarHandle(COUNT),
            MethodHandles.lookup().unreflectVarHandle(field("shared")), MethodHandles.lookup().unreflectVarHandle(field("text"))};
        run("variable", 3, (i, s) -> (int) variables[Math.max(s, 0)].getAndAdd(BEAN, i));
    }

    public static void main(String[] args) throws Exception {
        methods();
        access();
        fieldsAndConstructors();
        handles();
    }
}

class ReflectiveStranger {
    final int fixed = Integer.parseInt("1");

    static int open() { return 1; }
    static int other() { return 2; }
    static int third() { return 3; }
    private static int hidden() { return 4; }
}
