// Every kind of value against every kind of parameter, field and element: results, exceptions and their stack traces.
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

public class Conversions {
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class,
        float.class, double.class, String.class, Comparable.class, Object.class};
    static final Object[] VALUES = {true, (byte) -3, '\u8041', (short) -300, -70_001, (1L << 40) + 1, -1.5f, 2.25, "s",
        null, List.of()};

    static class Target {
        boolean f0; byte f1; char f2; short f3; int f4; long f5; float f6; double f7; String f8; Comparable<?> f9;
        Object f10;
        static volatile boolean v0; static volatile byte v1; static volatile char v2; static volatile short v3;
        static volatile int v4; static volatile long v5; static volatile float v6; static volatile double v7;
        static volatile String v8; static volatile Comparable<?> v9; static volatile Object v10;
        final int fixed = Integer.parseInt("1");
        static final String CONSTANT = new String("c");

        Target() {}
        Target(long x) { f10 = x; }
        Target(String x) { f10 = x.length(); }

        boolean echo(boolean x) { return x; }
        byte echo(byte x) { return x; }
        char echo(char x) { return x; }
        short echo(short x) { return x; }
        int echo(int x) { return x; }
        long echo(long x) { return x; }
        float echo(float x) { return x; }
        double echo(double x) { return x; }
        String echo(String x) { return x; }
        Comparable<?> echo(Comparable<?> x) { return x; }
        Object echo(Object x) { return x; }
        private static String many(byte a, float b, String c, long d, char e, double f, Object g, short h) {
            return a + " " + b + " " + c + " " + d + " " + (int) e + " " + f + " " + g + " " + h;
        }
        void nothing() {}
        int casts(Object x) { return (Integer) x; }

        @Override
        public String toString() { return "Target " + f10; }
    }

    interface Greeter {
        default String greet() { return "default"; }
        private String secret() { return "private"; }
        static String shared() { return "static"; }
    }

    static class Early {
        static int count = 1;
        static final String SEEN = outcome(() -> Early.class.getDeclaredMethod("next").invoke(null) + " "
            + Early.class.getDeclaredField("count").get(null) + " " + Early.class.getDeclaredConstructor().newInstance().getClass());

        static int next() { return ++count; }
    }

    static class Broken {
        static int value = Integer.parseInt("x");
        static void run() {}
    }

    static String show(Object value) {
        return value instanceof Character c ? "#" + (int) c : String.valueOf(value);
    }

    /** With the frames above this test's own, which must be those that HotSpot shows. */
    static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder(thrown.toString().replaceAll(" \\(.*", ""));
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals("Conversions"))
                break;
            text.append(" < ").append(frame.getClassName().replaceAll(".*\\.", "")).append('.').append(frame.getMethodName());
        }
        return thrown.getCause() == null ? text.toString() : text + "\n    by " + describe(thrown.getCause());
    }

    static String outcome(Callable<Object> action) {
        try {
            return show(action.call());
        } catch (Throwable thrown) {
            return describe(thrown);
        }
    }

    /** One line for many cases. Of a failure, a hash of the description. */
    static void row(String title, List<Callable<Object>> actions) {
        StringBuilder line = new StringBuilder(title).append(':');
        for (Callable<Object> action : actions) {
            String text = outcome(action);
            line.append(' ').append(text.contains("Exception") ? "!" + Integer.toHexString(text.hashCode() & 0xfff) : text);
        }
        System.out.println(line);
    }

    static void print(Callable<Object> action) {
        System.out.println(outcome(action));
    }

    interface Store {
        void set(Object value) throws Exception;
    }

    static void stores(String title, Store boxed, Store typed, Callable<Object> get) {
        List<Callable<Object>> actions = new ArrayList<>();
        for (Store store : List.of(boxed, typed))
            for (Object value : VALUES)
                actions.add(() -> {
                    store.set(value);
                    return get.call();
                });
        row(title, actions);
    }

    static void field(Field field, Object holder) {
        stores("set " + field.getName(), value -> field.set(holder, value), value -> {
            switch (value) {
                case Boolean x -> field.setBoolean(holder, x);
                case Byte x -> field.setByte(holder, x);
                case Character x -> field.setChar(holder, x);
                case Short x -> field.setShort(holder, x);
                case Integer x -> field.setInt(holder, x);
                case Long x -> field.setLong(holder, x);
                case Float x -> field.setFloat(holder, x);
                case Double x -> field.setDouble(holder, x);
                case null, default -> {}
            }
        }, () -> field.get(holder));
        row("get " + field.getName(), List.of(() -> field.getBoolean(holder), () -> field.getByte(holder),
            () -> field.getChar(holder), () -> field.getShort(holder), () -> field.getInt(holder),
            () -> field.getLong(holder), () -> field.getFloat(holder), () -> field.getDouble(holder),
            () -> field.get(null), () -> field.get("other"), () -> field.getInt("other")));
    }

    static void array(Object array) {
        stores("set " + array.getClass().getSimpleName(), value -> Array.set(array, 1, value), value -> {
            switch (value) {
                case Boolean x -> Array.setBoolean(array, 1, x);
                case Byte x -> Array.setByte(array, 1, x);
                case Character x -> Array.setChar(array, 1, x);
                case Short x -> Array.setShort(array, 1, x);
                case Integer x -> Array.setInt(array, 1, x);
                case Long x -> Array.setLong(array, 1, x);
                case Float x -> Array.setFloat(array, 1, x);
                case Double x -> Array.setDouble(array, 1, x);
                case null, default -> {}
            }
        }, () -> Array.get(array, 1));
        row("get " + array.getClass().getSimpleName(), List.of(() -> Array.getBoolean(array, 1),
            () -> Array.getByte(array, 1), () -> Array.getChar(array, 1), () -> Array.getShort(array, 1),
            () -> Array.getInt(array, 1), () -> Array.getLong(array, 1), () -> Array.getFloat(array, 1),
            () -> Array.getDouble(array, 1), () -> Array.get(array, 0), () -> Array.get(array, 2),
            () -> Array.get(array, 3), () -> Array.get(array, -1)));
    }

    public static void main(String[] args) throws Exception {
        Target target = new Target();
        for (int i = 0; i < TYPES.length; i++) {
            Method echo = Target.class.getDeclaredMethod("echo", TYPES[i]);
            List<Callable<Object>> calls = new ArrayList<>();
            for (Object value : VALUES)
                calls.add(() -> echo.invoke(target, value));
            row("echo " + TYPES[i].getSimpleName(), calls);
            field(Target.class.getDeclaredField("f" + i), target);
            field(Target.class.getDeclaredField("v" + i), null);
            array(Array.newInstance(TYPES[i], 3));
        }

        Method echo = Target.class.getDeclaredMethod("echo", int.class);
        print(() -> echo.invoke(target, 7) == Integer.valueOf(7));
        print(() -> echo.invoke(target, "s"));
        print(() -> echo.invoke(target, (Object) null));
        print(() -> echo.invoke(target));
        print(() -> echo.invoke(null, 1));
        print(() -> echo.invoke("other", 1));
        print(() -> Target.class.getDeclaredMethod("nothing").invoke(target, (Object[]) null));
        Method casts = Target.class.getDeclaredMethod("casts", Object.class);
        print(() -> casts.invoke(target, "s"));
        print(() -> casts.invoke(target, (Object) null));
        Method many = Target.class.getDeclaredMethod("many", byte.class, float.class, String.class, long.class,
            char.class, double.class, Object.class, short.class);
        print(() -> many.invoke("ignored", (byte) -1, 2f, "c", 4L, 'e', 6.0, null, (short) -8));
        print(() -> many.invoke(null, (byte) -1, 2L, null, 'd', 'e', 6f, 7, (byte) -8));
        print(() -> many.invoke(null, (byte) -1, 2f, "c", 4L, 'e', 6.0, null, 8));
        for (String name : List.of("greet", "secret", "shared"))
            print(() -> Greeter.class.getDeclaredMethod(name).invoke(new Greeter() {}));
        print(() -> Object.class.getMethod("toString").invoke(target));
        print(() -> Comparable.class.getMethod("compareTo", Object.class).invoke("a", "c"));
        print(() -> Class.class.getMethod("forName", String.class).invoke(null, "Conversions$Target"));

        Constructor<Target> fromLong = Target.class.getDeclaredConstructor(long.class);
        for (Object value : new Object[] {5L, 'a', 1.0, null})
            print(() -> fromLong.newInstance(value));
        print(() -> fromLong.newInstance());
        print(() -> Target.class.getDeclaredConstructor(String.class).newInstance((Object) null));

        for (String name : List.of("fixed", "CONSTANT"))
            for (boolean isAccessible : new boolean[] {false, true})
                print(() -> {
                    Field field = Target.class.getDeclaredField(name);
                    field.setAccessible(isAccessible);
                    field.set(target, name.equals("fixed") ? 2 : "d");
                    return field.get(target);
                });
        print(() -> Array.get("other", 0));
        print(() -> Array.get(new int[1], 0) == Integer.valueOf(0));
        print(() -> Early.SEEN);
        for (int i = 0; i < 2; i++)
            System.out.println(outcome(() -> Broken.class.getDeclaredMethod("run").invoke(null)).replaceAll("(?s)[: ].*", ""));
    }
}
