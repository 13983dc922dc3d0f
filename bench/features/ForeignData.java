// Foreign calls, large: arenas, loops over segments, structs by value, and qsort with a comparator in Java.
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.LongSupplier;

public final class ForeignData implements LongSupplier {
    private static final int COUNT = 20_000;
    private static final StructLayout QUOTIENT = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
    private static final MethodHandle LDIV = function("ldiv", FunctionDescriptor.of(QUOTIENT, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    private static final MethodHandle QSORT =
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));

    private final MemorySegment comparator;

    public ForeignData() throws ReflectiveOperationException {
        AddressLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
        FunctionDescriptor descriptor = FunctionDescriptor.of(JAVA_INT, pointer, pointer);
        MethodHandle compare = MethodHandles.lookup().findStatic(ForeignData.class, "compare", descriptor.toMethodType());
        comparator = Linker.nativeLinker().upcallStub(compare, descriptor, Arena.global());
    }

    private static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor, options);
    }

    private static int compare(MemorySegment a, MemorySegment b) {
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    private static long addAndSum(MemorySegment numbers, int amount) {
        for (int i = 0; i < COUNT; i++) {
            numbers.setAtIndex(JAVA_INT, i, numbers.getAtIndex(JAVA_INT, i) + amount);
        }
        long sum = 0;
        for (long offset = 0; offset < numbers.byteSize(); offset += JAVA_INT.byteSize()) {
            sum += numbers.get(JAVA_INT, offset);
        }
        return sum;
    }

    private static long describe(int number) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = (MemorySegment) LDIV.invokeExact((SegmentAllocator) arena, (long) number, 97L);
            MemorySegment text = arena.allocateFrom("remainder " + result.get(JAVA_LONG, 8));
            return (long) STRLEN.invokeExact(text) + text.getString(4).length();
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment numbers = arena.allocate(JAVA_INT, COUNT);
            for (int i = 0; i < COUNT; i++) {
                numbers.setAtIndex(JAVA_INT, i, i * 0x9e3779b1 >>> 8);
            }
            QSORT.invokeExact(numbers, (long) COUNT, JAVA_INT.byteSize(), comparator);
            for (int round = 0; round < 500; round++) {
                sum += addAndSum(numbers, round);
            }
            for (int i = 0; i < COUNT; i++) {
                sum = sum * 31 + describe(numbers.getAtIndex(JAVA_INT, i));
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return sum;
    }
}
