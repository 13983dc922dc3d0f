// Argument arrays whose length varies with the member, which then meet new lengths, misfits, throws and escapes.
// flags: -XX:+StressHotSpots -XX:-TieredCompilation -XX:CompileCommand=quiet -XX:CompileOnly=ArgumentArrays::call*
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.IntFunction;

public class ArgumentArrays {
    public static int none() { return 1; }
    public static int one(int a) { return a; }
    public static int two(int a, int b) { return 1000 / a + b; }
    public static int other(int a, int b) { return a - b; }
    public static int three(int a, int b, int c) { return a * b + c; }
    public static int five(int a, int b, int c, int d, int e) { return a + b + c + d + e; }

    interface Site {
        int call(Method method, int count, IntFunction<Object> values) throws Exception;
    }

    static boolean keeps;
    static Object[] kept;

    static Object[] filled(int count, IntFunction<Object> values) {
        Object[] arguments = new Object[count];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = values.apply(i);
        }
        return arguments;
    }

    static int callWithCalleesArray(Method method, int count, IntFunction<Object> values) throws Exception {
        return (Integer) method.invoke(null, filled(count, values));
    }

    static int callInLoop(Method method, int count, IntFunction<Object> values) throws Exception {
        int sum = 0;
        for (int round = 0; round < count + 2; round++) {
            Object[] arguments = new Object[count];
            try {
                for (int i = 0; i < count; i++) {
                    arguments[i] = values.apply(i + round);
                }
            } catch (IllegalStateException e) {
                return Arrays.hashCode(arguments);
            }
            if (keeps) {
                kept = arguments;
            }
            sum += (Integer) method.invoke(null, arguments);
        }
        return sum;
    }

    static Method method(String name) {
        return Arrays.stream(ArgumentArrays.class.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    }

    static String outcome(Site site, Method method, int count, IntFunction<Object> values) {
        try {
            return String.valueOf(site.call(method, count, values));
        } catch (Exception e) {
            return e + (e.getCause() == null ? "" : " from " + e.getCause().getClass());
        }
    }

    static Object failing(int i) {
        if (i == 1) {
            throw new IllegalStateException("no value");
        }
        return 7;
    }

    public static void main(String[] args) throws Exception {
        Method[] usual = {method("none"), method("two"), method("three"), method("other"), method("none")};
        Method two = usual[1], one = method("one"), five = method("five");
        IntFunction<Object> plain = i -> i + 500;
        for (Site site : new Site[] {ArgumentArrays::callWithCalleesArray, ArgumentArrays::callInLoop}) {
            for (int round = 0; round < 4; round++) {
                long sum = 0;
                for (int i = 0; i < 20_000; i++) {
                    Method method = usual[i % usual.length];
                    sum = sum * 31 + site.call(method, method.getParameterCount(), plain);
                }
                System.out.println(sum);
                for (int i = 0; i < 3; i++) {
                    keeps = round == 2;
                    String seen = String.join("\n", outcome(site, two, 3, plain), outcome(site, two, 0, plain),
                            outcome(site, two, -1, plain), outcome(site, two, 2, k -> 0),
                            outcome(site, two, 2, k -> k == 0 ? "text" : null).replaceAll(":.*", ""),
                            outcome(site, usual[2], 3, ArgumentArrays::failing), outcome(site, two, 2, k -> (short) 9),
                            Arrays.toString(kept), outcome(site, one, 1, plain), outcome(site, five, 5, plain));
                    System.out.println(i == 0 && round % 2 == 0 ? seen : seen.hashCode());
                    keeps = false;
                }
            }
        }
    }
}
