package jdk.internal.reflect;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * Primitive values as a kind and 64 bits: an integer's value, or the raw bits of a float or double. Where the compiler
 * knows the kind, each switch here folds to one case.
 */
final class Kinds {
    // As Kind in vm/base/base.h.
    static final int NONE = 0, BOOLEAN = 4, CHAR = 5, FLOAT = 6, DOUBLE = 7, BYTE = 8, SHORT = 9, INT = 10, LONG = 11,
        REFERENCE = 12;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static {
        // The compiler knows boxing only once the cache of the class exists.
        for (int kind = BOOLEAN; kind <= LONG; kind++)
            box(kind, 0);
    }

    private Kinds() {}

    static native int of(Class<?> type);

    /** NONE for null, and for what is no wrapper. */
    static int ofBox(Object box) {
        return box instanceof Integer ? INT : box instanceof Long ? LONG : box instanceof Double ? DOUBLE
            : box instanceof Boolean ? BOOLEAN : box instanceof Float ? FLOAT : box instanceof Character ? CHAR
            : box instanceof Short ? SHORT : box instanceof Byte ? BYTE : NONE;
    }

    @ForceInline
    static boolean isBox(int kind, Object object) {
        return switch (kind) {
            case BOOLEAN -> object instanceof Boolean;
            case CHAR -> object instanceof Character;
            case FLOAT -> object instanceof Float;
            case DOUBLE -> object instanceof Double;
            case BYTE -> object instanceof Byte;
            case SHORT -> object instanceof Short;
            case INT -> object instanceof Integer;
            case LONG -> object instanceof Long;
            default -> false;
        };
    }

    /** Of a kind of up to 32 bits, only the lower half counts. Void gives null. */
    @Hidden
    @ForceInline
    static Object box(int kind, long bits) {
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(((int) bits & 1) != 0);
            case CHAR -> Character.valueOf((char) bits);
            case FLOAT -> Float.valueOf(toFloat(bits));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
            case BYTE -> Byte.valueOf((byte) bits);
            case SHORT -> Short.valueOf((short) bits);
            case INT -> Integer.valueOf((int) bits);
            case LONG -> Long.valueOf(bits);
            default -> null;
        };
    }

    @ForceInline
    static long unbox(int kind, Object box) {
        return switch (kind) {
            case BOOLEAN -> (Boolean) box ? 1 : 0;
            case CHAR -> (Character) box;
            case FLOAT -> Float.floatToRawIntBits((Float) box);
            case DOUBLE -> Double.doubleToRawLongBits((Double) box);
            case BYTE -> (Byte) box;
            case SHORT -> (Short) box;
            case INT -> (Integer) box;
            default -> (Long) box;
        };
    }

    /** JLS 5.1.2, and the identity of primitives. */
    @ForceInline
    static boolean widens(int from, int to) {
        if (from == to)
            return from != REFERENCE && from != NONE;
        int toShort = 1 << BYTE, toInt = toShort | 1 << SHORT | 1 << CHAR, toLong = toInt | 1 << INT;
        int sources = to == SHORT ? toShort : to == INT ? toInt : to == LONG ? toLong
            : to == FLOAT ? toLong | 1 << LONG : to == DOUBLE ? toLong | 1 << LONG | 1 << FLOAT : 0;
        return (sources >> from & 1) != 0;
    }

    @ForceInline
    static long widen(int from, int to, long bits) {
        if (from == to)
            return bits;
        if (to == DOUBLE)
            return Double.doubleToRawLongBits(from == FLOAT ? (double) toFloat(bits) : (double) bits);
        return to == FLOAT ? Float.floatToRawIntBits((float) bits) : bits;
    }

    @ForceInline
    static float toFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    @ForceInline
    static long load(int kind, Object base, long offset) {
        return switch (kind) {
            case BOOLEAN -> UNSAFE.getBoolean(base, offset) ? 1 : 0;
            case CHAR -> UNSAFE.getChar(base, offset);
            case FLOAT -> Float.floatToRawIntBits(UNSAFE.getFloat(base, offset));
            case DOUBLE -> Double.doubleToRawLongBits(UNSAFE.getDouble(base, offset));
            case BYTE -> UNSAFE.getByte(base, offset);
            case SHORT -> UNSAFE.getShort(base, offset);
            case INT -> UNSAFE.getInt(base, offset);
            default -> UNSAFE.getLong(base, offset);
        };
    }

    @ForceInline
    static void store(int kind, Object base, long offset, long bits) {
        switch (kind) {
            case BOOLEAN -> UNSAFE.putBoolean(base, offset, bits != 0);
            case CHAR -> UNSAFE.putChar(base, offset, (char) bits);
            case FLOAT -> UNSAFE.putFloat(base, offset, toFloat(bits));
            case DOUBLE -> UNSAFE.putDouble(base, offset, Double.longBitsToDouble(bits));
            case BYTE -> UNSAFE.putByte(base, offset, (byte) bits);
            case SHORT -> UNSAFE.putShort(base, offset, (short) bits);
            case INT -> UNSAFE.putInt(base, offset, (int) bits);
            default -> UNSAFE.putLong(base, offset, bits);
        }
    }

    static long loadVolatile(int kind, Object base, long offset) {
        return switch (kind) {
            case BOOLEAN, BYTE -> UNSAFE.getByteVolatile(base, offset);
            case CHAR -> UNSAFE.getCharVolatile(base, offset);
            case SHORT -> UNSAFE.getShortVolatile(base, offset);
            case INT, FLOAT -> UNSAFE.getIntVolatile(base, offset);
            default -> UNSAFE.getLongVolatile(base, offset);
        };
    }

    static void storeVolatile(int kind, Object base, long offset, long bits) {
        switch (kind) {
            case BOOLEAN, BYTE -> UNSAFE.putByteVolatile(base, offset, (byte) bits);
            case CHAR, SHORT -> UNSAFE.putShortVolatile(base, offset, (short) bits);
            case INT, FLOAT -> UNSAFE.putIntVolatile(base, offset, (int) bits);
            default -> UNSAFE.putLongVolatile(base, offset, bits);
        }
    }
}
