import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntUnaryOperator;

/** Threads use classes and drop them while others collect and take stack traces, and shared hot code meets them all. */
public class UnloadingUnderLoad {
    public static class Guest implements IntUnaryOperator {
        public interface Own { int twice(int n); }

        static int calls;

        public static int next(int n) { return n + 1; }

        @Override public int applyAsInt(int n) {
            Own own = x -> 2 * x;
            calls++;
            return (Object) "text" instanceof Own ? -1 : own.twice(n);
        }
    }

    static class Host extends ClassLoader {
        static final Map<String, byte[]> files = new ConcurrentHashMap<>();

        Host() { super(null); }

        @Override protected Class<?> findClass(String name) {
            byte[] bytes = files.computeIfAbsent(name, _ -> {
                try (var in = UnloadingUnderLoad.class.getResourceAsStream(name + ".class")) { return in.readAllBytes(); }
                catch (java.io.IOException e) { throw new java.io.UncheckedIOException(e); }
            });
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static long shared(IntUnaryOperator operator, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += operator.applyAsInt(i);
        return sum;
    }

    static long visit(int round) throws Throwable {
        Class<?> guest = Class.forName("UnloadingUnderLoad$Guest", true, new Host());
        long sum = shared((IntUnaryOperator) guest.getConstructor().newInstance(), round % 50 == 0 ? 200_000 : 500);
        MethodHandle next = MethodHandles.publicLookup().findStatic(guest, "next", MethodType.methodType(int.class, int.class));
        next = MethodHandles.filterReturnValue(next, next);
        for (int i = 0; i < 200; i++) sum += (int) next.invokeExact(i); // often enough to get a class of its own
        Thread.yield();
        Class<?>[] types = {IntUnaryOperator.class, guest.getDeclaredClasses()[0]};
        return sum + shared((IntUnaryOperator) Proxy.newProxyInstance(guest.getClassLoader(), types, (_, _, arguments) -> arguments[0]), 10);
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 150;
        List<FutureTask<Long>> tasks = new ArrayList<>();
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofPlatform(), Thread.ofVirtual())) {
            tasks.add(new FutureTask<>(() -> {
                long sum = 0;
                for (int round = 0; round < rounds; round++) {
                    try { sum += visit(round); } catch (Throwable e) { throw new AssertionError(e); }
                    if (round % 20 == 0) System.gc();
                }
                return sum;
            }));
            builder.start(tasks.getLast());
        }
        while (!tasks.stream().allMatch(Future::isDone)) {
            Thread.getAllStackTraces();
            Thread.sleep(5);
        }
        for (var task : tasks) System.out.println(task.get());
        System.gc();
        System.out.println("most were unloaded: " + (java.lang.management.ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 6L * rounds));
    }
}
