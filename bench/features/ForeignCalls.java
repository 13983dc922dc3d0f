// Foreign calls, small: short functions of the C library, plain, critical and with errno captured.
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.function.LongSupplier;

public final class ForeignCalls implements LongSupplier {
    private static final MethodHandle ABS = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private static final MethodHandle LDEXP = function("ldexp", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_INT));
    private static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    private static final MethodHandle HEAP_STRLEN =
            function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
    private static final MethodHandle STRTOL = function("strtol", FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, JAVA_INT),
            Linker.Option.captureCallState("errno"));

    private static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor, options);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocateFrom("42"), onHeap = MemorySegment.ofArray(new byte[] {'a', 'b', 'c', 0});
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            for (int i = 0; i < 250_000; i++) {
                sum += (int) ABS.invokeExact(i - 1000) + (long) (double) LDEXP.invokeExact(1.5, i & 7);
                sum += (long) STRLEN.invokeExact(text) + (long) HEAP_STRLEN.invokeExact(onHeap);
                sum += (long) STRTOL.invokeExact(state, text, MemorySegment.NULL, 10);
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return sum;
    }
}
