package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import jdk.internal.misc.VM;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;
import jdk.internal.vm.annotation.Stable;

/** A method or constructor of the VM's, to be called with boxed arguments whose number and receiver are right. */
final class Callee {
    private static final int INFLATION_THRESHOLD = inflationThreshold(); // negative: never

    // The VM reads these four. It knows methods and classes by their addresses, which `member` keeps valid.
    private final int method;
    private final int[] argumentClasses; // a wrapper class for a primitive
    private final long shape;
    private final int resultKind;

    final Executable member;
    private Object original;
    private int nativeCalls;
    private @Stable GeneratedAccessor generated;

    Callee(Executable member, Class<?> resultType) {
        this.member = member;
        method = methodOf(member);
        argumentClasses = argumentClassesOf(ReflectionFactory.getReflectionFactory()
            .getExecutableSharedParameterTypes(member));
        shape = Accessors.shapeOf(member);
        resultKind = Kinds.of(resultType);
    }

    @Hidden
    @ForceInline
    Object call(Object receiver, Object[] arguments) throws Throwable {
        int kind = resultKind;
        if (kind == Kinds.REFERENCE)
            return callForReference(receiver, arguments);
        return Kinds.box(kind, callForBits(receiver, arguments));
    }

    @Hidden
    @ForceInline
    Object construct(Object[] arguments) throws Throwable {
        Object instance = allocate();
        callForBits(instance, arguments);
        return instance;
    }

    /** Counts a call, and gives the generated accessor if there is one by now. */
    @Hidden
    @ForceInline
    GeneratedAccessor inflated() {
        if (INFLATION_THRESHOLD < 0)
            return null;
        GeneratedAccessor accessor = generated;
        return accessor != null ? accessor : countNativeCall();
    }

    @Hidden
    private GeneratedAccessor countNativeCall() {
        if (nativeCalls < INFLATION_THRESHOLD)
            nativeCalls++;
        else if (VM.isBooted())
            generated = AccessorGenerator.generate(this);
        return generated;
    }

    /** The VM calls this in place of a call that cannot be made. The JDK's method handle throws what it should. */
    @Hidden
    private void reject(Object receiver, Object[] arguments) throws Throwable {
        Object[] copy = arguments == null ? null : arguments.clone();
        if (accepts(receiver, copy))
            throw new ClassCastException("another thread has changed an argument");
        if (member instanceof Method reflected) {
            if (original == null)
                original = Accessors.original(reflected);
            Originals.invokeImpl((DirectMethodHandleAccessor) original, receiver, copy);
        } else {
            if (original == null)
                original = Accessors.original((Constructor<?>) member);
            ((DirectConstructorHandleAccessor) original).invokeImpl(copy);
        }
        throw new InternalError("the VM refused a valid call of ".concat(member.toString()));
    }

    // These two unbox the arguments, select the method and call it. Bits are as Kinds.box takes them.

    @Hidden
    private native Object callForReference(Object receiver, Object[] arguments) throws Throwable;

    @Hidden
    private native long callForBits(Object receiver, Object[] arguments) throws Throwable;

    private native boolean accepts(Object receiver, Object[] arguments);

    @Hidden
    private native Object allocate();

    private static native int methodOf(Executable member);

    private static native int[] argumentClassesOf(Class<?>[] parameterTypes);

    private static native int inflationThreshold();
}
