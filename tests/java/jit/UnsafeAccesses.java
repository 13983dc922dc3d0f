// What is written through a VarHandle, a buffer or a segment is seen by plain accesses in the same compiled method, and the other way round.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=UnsafeAccesses*::*
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;

public class UnsafeAccesses {
    static long total;
    int count;
    boolean flag;
    Object next;
    static final VarHandle TOTAL, COUNT, FLAG, NEXT, LONGS = MethodHandles.arrayElementVarHandle(long[].class), OBJECTS = MethodHandles.arrayElementVarHandle(String[].class),
        INTS_IN_BYTES = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            TOTAL = lookup.findStaticVarHandle(UnsafeAccesses.class, "total", long.class);
            COUNT = lookup.findVarHandle(UnsafeAccesses.class, "count", int.class);
            FLAG = lookup.findVarHandle(UnsafeAccesses.class, "flag", boolean.class);
            NEXT = lookup.findVarHandle(UnsafeAccesses.class, "next", Object.class);
        } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static long fields(UnsafeAccesses o, int i) {
        o.count = i;
        COUNT.set(o, (int) COUNT.get(o) + 1);
        COUNT.setRelease(o, o.count * 3);
        COUNT.compareAndSet(o, o.count, o.count + 5);
        FLAG.set(o, !o.flag);
        NEXT.set(o, o.flag ? o : null);
        TOTAL.set(total + (int) COUNT.getAcquire(o));
        return total + o.count + (o.next == o ? 1 : 0) + ((boolean) FLAG.getVolatile(o) ? 2 : 0);
    }

    static long elements(long[] longs, String[] strings, byte[] bytes, int i) {
        longs[i & 3] = i;
        LONGS.set(longs, i >> 2 & 3, (long) LONGS.get(longs, i & 3) + 1);
        OBJECTS.set(strings, i & 1, i % 3 == 0 ? "a" : "bc");
        bytes[2] = 1;
        INTS_IN_BYTES.set(bytes, i & 3, i * 0x01030507);
        bytes[3]++;
        return longs[i & 3] + strings[0].length() + bytes[2] + (int) INTS_IN_BYTES.get(bytes, 1);
    }

    static long buffer(ByteBuffer buffer, byte[] bytes, int i) {
        bytes[4] = 7;
        buffer.clear().put((byte) i).putLong(i * 0x0101010101L).putChar((char) i).putDouble(i);
        bytes[5]++;
        return bytes[4] + buffer.getInt(3) + buffer.getShort(9) + (long) buffer.getDouble(11) + buffer.get(0);
    }

    static long segment(MemorySegment segment, int[] ints, int i) {
        ints[1] = 7;
        segment.setAtIndex(ValueLayout.JAVA_INT, i & 3, i);
        ints[2]++;
        return ints[1] + segment.get(ValueLayout.JAVA_LONG_UNALIGNED, 6);
    }

    static void attempt(Runnable action) {
        try { action.run(); } catch (RuntimeException e) { System.out.println(e.getClass().getSimpleName()); }
    }

    public static void main(String[] args) {
        UnsafeAccesses shared = new UnsafeAccesses();
        long[] longs = new long[4], sums = new long[4];
        String[] strings = {"", ""};
        byte[] bytes = new byte[20];
        int[] ints = new int[4];
        Arena arena = Arena.ofShared();
        ByteBuffer[] buffers = {ByteBuffer.wrap(bytes), ByteBuffer.allocateDirect(20)};
        MemorySegment[] segments = {MemorySegment.ofArray(ints), arena.allocate(16, 4)};
        for (int i = 0; i < 24_000; i++) {
            sums[0] += fields(shared, i);
            sums[1] += elements(longs, strings, bytes, i);
            sums[2] += buffer(buffers[i / 12_000], bytes, i);
            sums[3] += segment(segments[i / 12_000], ints, i);
        }
        System.out.println(java.util.Arrays.toString(sums));
        arena.close();
        attempt(() -> fields(null, 0));
        attempt(() -> elements(new long[1], strings, bytes, 1));
        attempt(() -> buffer(ByteBuffer.allocate(4), bytes, 1));
        attempt(() -> segment(segments[1], ints, 1));
    }
}
