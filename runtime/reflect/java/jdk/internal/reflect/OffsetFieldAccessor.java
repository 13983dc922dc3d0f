package jdk.internal.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * The one accessor for fields of all types, so that a site with many fields has one receiver class. An access that
 * must fail is left to the JDK's accessor, which throws.
 */
final class OffsetFieldAccessor extends FieldAccessorImpl {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    // The compiler knows the other three from the shape.
    private final long shape;
    private final int kind;
    private final boolean isStatic, isVolatile;

    private final boolean isReadOnly;
    private final int offset;
    private final Class<?> owner, type; // a class's static fields are in its Class object
    private FieldAccessorImpl original;

    OffsetFieldAccessor(Field field, boolean isReadOnly) {
        super(field);
        this.isReadOnly = isReadOnly;
        owner = field.getDeclaringClass();
        type = field.getType();
        shape = Accessors.shapeOf(field);
        kind = Kinds.of(type);
        isStatic = Modifier.isStatic(field.getModifiers());
        isVolatile = Modifier.isVolatile(field.getModifiers());
        offset = (int) (isStatic ? UNSAFE.staticFieldOffset(field) : UNSAFE.objectFieldOffset(field));
    }

    private FieldAccessorImpl original() {
        FieldAccessorImpl accessor = original;
        return accessor != null ? accessor : (original = Accessors.original(field, isReadOnly));
    }

    @ForceInline
    private boolean isIn(Object object) {
        return isStatic || owner.isInstance(object);
    }

    @ForceInline
    private Object base(Object object) {
        return isStatic ? owner : object;
    }

    @ForceInline
    private boolean canLoad(Object object, int wanted) {
        return isIn(object) && Kinds.widens(kind, wanted);
    }

    @ForceInline
    private long load(Object object, int wanted) {
        Object base = base(object);
        long bits = isVolatile ? Kinds.loadVolatile(kind, base, offset) : Kinds.load(kind, base, offset);
        return Kinds.widen(kind, wanted, bits);
    }

    @ForceInline
    private boolean tryStore(Object object, int given, long bits) {
        if (isReadOnly || !isIn(object) || !Kinds.widens(given, kind))
            return false;
        if (isVolatile)
            Kinds.storeVolatile(kind, base(object), offset, Kinds.widen(given, kind, bits));
        else
            Kinds.store(kind, base(object), offset, Kinds.widen(given, kind, bits));
        return true;
    }

    @ForceInline
    private boolean tryStoreReference(Object object, Object value) {
        if (isReadOnly || !isIn(object) || value != null && !type.isInstance(value))
            return false;
        if (isVolatile)
            UNSAFE.putReferenceVolatile(base(object), offset, value);
        else
            UNSAFE.putReference(base(object), offset, value);
        return true;
    }

    @Override @Hidden @ForceInline
    public Object get(Object object) {
        if (!isIn(object))
            return original().get(object);
        int kind = this.kind;
        if (kind != Kinds.REFERENCE)
            return Kinds.box(kind, load(object, kind));
        Object base = base(object);
        return isVolatile ? UNSAFE.getReferenceVolatile(base, offset) : UNSAFE.getReference(base, offset);
    }

    @Override @Hidden @ForceInline
    public void set(Object object, Object value) throws IllegalAccessException {
        int kind = this.kind;
        boolean isStored = kind == Kinds.REFERENCE ? tryStoreReference(object, value)
            : Kinds.isBox(kind, value) && tryStore(object, kind, Kinds.unbox(kind, value));
        if (!isStored)
            setWidened(object, value);
    }

    @Hidden
    private void setWidened(Object object, Object value) throws IllegalAccessException {
        int given = Kinds.ofBox(value);
        if (given == Kinds.NONE || !tryStore(object, given, Kinds.unbox(given, value)))
            original().set(object, value);
    }

    @Override @Hidden @ForceInline
    public boolean getBoolean(Object object) {
        return canLoad(object, Kinds.BOOLEAN) ? load(object, Kinds.BOOLEAN) != 0 : original().getBoolean(object);
    }

    @Override @Hidden @ForceInline
    public byte getByte(Object object) {
        return canLoad(object, Kinds.BYTE) ? (byte) load(object, Kinds.BYTE) : original().getByte(object);
    }

    @Override @Hidden @ForceInline
    public char getChar(Object object) {
        return canLoad(object, Kinds.CHAR) ? (char) load(object, Kinds.CHAR) : original().getChar(object);
    }

    @Override @Hidden @ForceInline
    public short getShort(Object object) {
        return canLoad(object, Kinds.SHORT) ? (short) load(object, Kinds.SHORT) : original().getShort(object);
    }

    @Override @Hidden @ForceInline
    public int getInt(Object object) {
        return canLoad(object, Kinds.INT) ? (int) load(object, Kinds.INT) : original().getInt(object);
    }

    @Override @Hidden @ForceInline
    public long getLong(Object object) {
        return canLoad(object, Kinds.LONG) ? load(object, Kinds.LONG) : original().getLong(object);
    }

    @Override @Hidden @ForceInline
    public float getFloat(Object object) {
        return canLoad(object, Kinds.FLOAT) ? Kinds.toFloat(load(object, Kinds.FLOAT)) : original().getFloat(object);
    }

    @Override @Hidden @ForceInline
    public double getDouble(Object object) {
        return canLoad(object, Kinds.DOUBLE) ? Double.longBitsToDouble(load(object, Kinds.DOUBLE))
            : original().getDouble(object);
    }

    @Override @Hidden @ForceInline
    public void setBoolean(Object object, boolean value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.BOOLEAN, value ? 1 : 0))
            original().setBoolean(object, value);
    }

    @Override @Hidden @ForceInline
    public void setByte(Object object, byte value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.BYTE, value))
            original().setByte(object, value);
    }

    @Override @Hidden @ForceInline
    public void setChar(Object object, char value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.CHAR, value))
            original().setChar(object, value);
    }

    @Override @Hidden @ForceInline
    public void setShort(Object object, short value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.SHORT, value))
            original().setShort(object, value);
    }

    @Override @Hidden @ForceInline
    public void setInt(Object object, int value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.INT, value))
            original().setInt(object, value);
    }

    @Override @Hidden @ForceInline
    public void setLong(Object object, long value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.LONG, value))
            original().setLong(object, value);
    }

    @Override @Hidden @ForceInline
    public void setFloat(Object object, float value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.FLOAT, Float.floatToRawIntBits(value)))
            original().setFloat(object, value);
    }

    @Override @Hidden @ForceInline
    public void setDouble(Object object, double value) throws IllegalAccessException {
        if (!tryStore(object, Kinds.DOUBLE, Double.doubleToRawLongBits(value)))
            original().setDouble(object, value);
    }
}
