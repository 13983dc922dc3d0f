package jdk.internal.reflect;

import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** Takes the place of the natives of Array that get and set elements, and leaves to them whatever must throw. */
final class ArrayAccess {
    private ArrayAccess() {}

    /** NONE unless there is such an element. */
    @ForceInline
    private static int kindAt(Object array, int index) {
        int kind = array == null ? Kinds.NONE : elementKind(array);
        return kind != Kinds.NONE && index >= 0 && index < Array.getLength(array) ? kind : Kinds.NONE;
    }

    private static native int elementKind(Object object);

    @ForceInline
    private static long offset(int kind, int index) {
        int shift = kind & 3; // newarray's type codes end in the logarithm of the size
        return (shift == 3 ? Unsafe.ARRAY_LONG_BASE_OFFSET : Unsafe.ARRAY_BYTE_BASE_OFFSET) + ((long) index << shift);
    }

    @ForceInline
    private static boolean canLoad(Object array, int index, int wanted) {
        return Kinds.widens(kindAt(array, index), wanted);
    }

    @ForceInline
    private static long load(Object array, int index, int wanted) {
        int kind = elementKind(array);
        return Kinds.widen(kind, wanted, Kinds.load(kind, array, offset(kind, index)));
    }

    @ForceInline
    private static boolean tryStore(Object array, int index, int given, long bits) {
        int kind = kindAt(array, index);
        if (!Kinds.widens(given, kind))
            return false;
        Kinds.store(kind, array, offset(kind, index), Kinds.widen(given, kind, bits));
        return true;
    }

    /** HotSpot's natives never give a cached box. */
    @SuppressWarnings("deprecation")
    @Hidden @ForceInline
    private static Object newBox(int kind, long bits) {
        return switch (kind) {
            case Kinds.BOOLEAN -> new Boolean(bits != 0);
            case Kinds.CHAR -> new Character((char) bits);
            case Kinds.BYTE -> new Byte((byte) bits);
            case Kinds.SHORT -> new Short((short) bits);
            case Kinds.INT -> new Integer((int) bits);
            case Kinds.LONG -> new Long(bits);
            default -> Kinds.box(kind, bits);
        };
    }

    @Hidden @ForceInline
    static Object get(Object array, int index) {
        int kind = kindAt(array, index);
        if (kind == Kinds.REFERENCE)
            return ((Object[]) array)[index];
        return kind != Kinds.NONE ? newBox(kind, load(array, index, kind)) : Array.get(array, index);
    }

    @Hidden @ForceInline
    static void set(Object array, int index, Object value) {
        int kind = kindAt(array, index);
        if (kind == Kinds.REFERENCE && (value == null || array.getClass().getComponentType().isInstance(value)))
            ((Object[]) array)[index] = value;
        else if (Kinds.isBox(kind, value))
            Kinds.store(kind, array, offset(kind, index), Kinds.unbox(kind, value));
        else
            Array.set(array, index, value);
    }

    @Hidden @ForceInline
    static boolean getBoolean(Object array, int index) {
        return canLoad(array, index, Kinds.BOOLEAN) ? load(array, index, Kinds.BOOLEAN) != 0
            : Array.getBoolean(array, index);
    }

    @Hidden @ForceInline
    static byte getByte(Object array, int index) {
        return canLoad(array, index, Kinds.BYTE) ? (byte) load(array, index, Kinds.BYTE) : Array.getByte(array, index);
    }

    @Hidden @ForceInline
    static char getChar(Object array, int index) {
        return canLoad(array, index, Kinds.CHAR) ? (char) load(array, index, Kinds.CHAR) : Array.getChar(array, index);
    }

    @Hidden @ForceInline
    static short getShort(Object array, int index) {
        return canLoad(array, index, Kinds.SHORT) ? (short) load(array, index, Kinds.SHORT)
            : Array.getShort(array, index);
    }

    @Hidden @ForceInline
    static int getInt(Object array, int index) {
        return canLoad(array, index, Kinds.INT) ? (int) load(array, index, Kinds.INT) : Array.getInt(array, index);
    }

    @Hidden @ForceInline
    static long getLong(Object array, int index) {
        return canLoad(array, index, Kinds.LONG) ? load(array, index, Kinds.LONG) : Array.getLong(array, index);
    }

    @Hidden @ForceInline
    static float getFloat(Object array, int index) {
        return canLoad(array, index, Kinds.FLOAT) ? Kinds.toFloat(load(array, index, Kinds.FLOAT))
            : Array.getFloat(array, index);
    }

    @Hidden @ForceInline
    static double getDouble(Object array, int index) {
        return canLoad(array, index, Kinds.DOUBLE) ? Double.longBitsToDouble(load(array, index, Kinds.DOUBLE))
            : Array.getDouble(array, index);
    }

    @Hidden @ForceInline
    static void setBoolean(Object array, int index, boolean value) {
        if (!tryStore(array, index, Kinds.BOOLEAN, value ? 1 : 0))
            Array.setBoolean(array, index, value);
    }

    @Hidden @ForceInline
    static void setByte(Object array, int index, byte value) {
        if (!tryStore(array, index, Kinds.BYTE, value))
            Array.setByte(array, index, value);
    }

    @Hidden @ForceInline
    static void setChar(Object array, int index, char value) {
        if (!tryStore(array, index, Kinds.CHAR, value))
            Array.setChar(array, index, value);
    }

    @Hidden @ForceInline
    static void setShort(Object array, int index, short value) {
        if (!tryStore(array, index, Kinds.SHORT, value))
            Array.setShort(array, index, value);
    }

    @Hidden @ForceInline
    static void setInt(Object array, int index, int value) {
        if (!tryStore(array, index, Kinds.INT, value))
            Array.setInt(array, index, value);
    }

    @Hidden @ForceInline
    static void setLong(Object array, int index, long value) {
        if (!tryStore(array, index, Kinds.LONG, value))
            Array.setLong(array, index, value);
    }

    @Hidden @ForceInline
    static void setFloat(Object array, int index, float value) {
        if (!tryStore(array, index, Kinds.FLOAT, Float.floatToRawIntBits(value)))
            Array.setFloat(array, index, value);
    }

    @Hidden @ForceInline
    static void setDouble(Object array, int index, double value) {
        if (!tryStore(array, index, Kinds.DOUBLE, Double.doubleToRawLongBits(value)))
            Array.setDouble(array, index, value);
    }
}
