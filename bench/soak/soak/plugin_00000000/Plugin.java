package soak.plugin_00000000;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import soak.PluginLoader;
import soak.Service;

/** The model of every plug-in. PluginLoader replaces the eight zeros wherever they stand. */
public final class Plugin implements Service {
    public interface Mixer { long apply(long value); }

    record Term(long value) {}

    static final class Result extends Exception {
        final long value;

        Result(long value) { this.value = value; }
    }

    private static final long GENERATION = ((PluginLoader) Plugin.class.getClassLoader()).generation;
    private static final ClassValue<Mixer> PROXIES = new ClassValue<>() {
        protected Mixer computeValue(Class<?> type) {
            return (Mixer) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
                    (_, _, args) -> mix_00000000((Long) args[0]));
        }
    };
    private static final MethodHandle HANDLE, INVOKER;
    private static final MutableCallSite SITE;

    static {
        try {
            HANDLE = MethodHandles.lookup().findStatic(Plugin.class, "mix_00000000",
                    MethodType.methodType(long.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        SITE = new MutableCallSite(HANDLE);
        INVOKER = SITE.dynamicInvoker();
    }

    private long total;

    static long mix_00000000(long value) { return (value * 31 + GENERATION) ^ value >>> 7; }

    public long generation() { return GENERATION; }

    public long mix(long value) { return mix_00000000(value); }

    public long serve(Operation operation, long start) throws Throwable {
        return switch (operation) {
            case LOOP -> sum(start, this::mix);
            case LAMBDAS -> LongStream.range(start, start + TERMS).mapToObj(Term::new).mapToLong(term -> mix(term.value)).sum();
            case PROXY -> sum(start, PROXIES.get(Mixer.class)::apply);
            case REFLECTION -> reflect(start);
            case HANDLES -> callHandle(
                    MethodHandles.insertArguments(MethodHandles.dropArguments(HANDLE, 0, Plugin.class), 0, this), start);
            case CALL_SITE -> callSite(start);
            case EXCEPTIONS -> catchResults(start);
            case STRINGS -> intern(start);
            case CALLBACK -> Service.sumOf(this, start);
            case LOCKS -> accumulate(start);
        };
    }

    private static long sum(long start, LongUnaryOperator term) {
        long sum = 0;
        for (int i = 0; i < TERMS; i++) sum += term.applyAsLong(start + i);
        return sum;
    }

    private static long reflect(long start) throws ReflectiveOperationException {
        Method method = Plugin.class.getDeclaredMethod("mix_00000000", long.class);
        Field field = Plugin.class.getDeclaredField("total");
        Plugin copy = Plugin.class.getConstructor().newInstance();
        for (int i = 0; i < TERMS; i++) field.setLong(copy, field.getLong(copy) + (Long) method.invoke(null, start + i));
        return copy.total;
    }

    private static long callHandle(MethodHandle handle, long start) throws Throwable {
        long sum = 0;
        for (int i = 0; i < TERMS; i++) sum += (long) handle.invokeExact(start + i);
        return sum;
    }

    private static long callSite(long start) throws Throwable {
        if (start % 200 == 0) SITE.setTarget(MethodHandles.filterReturnValue(HANDLE, MethodHandles.identity(long.class)));
        long sum = 0;
        for (int i = 0; i < TERMS; i++) sum += (long) INVOKER.invokeExact(start + i);
        return sum;
    }

    private long catchResults(long start) {
        long sum = 0;
        for (int i = 0; i < TERMS; i++) {
            try {
                if (i % 20 == 0) throw new Result(mix(start + i));
                sum += mix(start + i);
            } catch (Result result) {
                if (i == 0 && !result.getStackTrace()[0].getMethodName().equals("catchResults")) return 0;
                sum += result.value;
            }
        }
        return sum;
    }

    private long intern(long start) {
        String text = ("sum_00000000=" + sum(start, this::mix)).intern();
        return new String(text).intern() == text ? Long.parseLong(text.substring(text.indexOf('=') + 1)) : 0;
    }

    private synchronized long accumulate(long start) {
        total = 0;
        Thread.yield();
        for (int i = 0; i < TERMS; i++) total += mix(start + i);
        return total;
    }
}
