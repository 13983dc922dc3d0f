package jdk.internal.reflect;

import java.lang.reflect.Method;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * The JDK's accessor without its method handle. Its own code still checks the receiver and the number of arguments,
 * wraps exceptions and shows in stack traces.
 */
final class SharedMethodAccessor extends DirectMethodHandleAccessor {
    private final Callee callee;

    SharedMethodAccessor(Method method) {
        super(method, null, false);
        callee = new Callee(method, method.getReturnType());
    }

    /** Takes the place of the superclass's private method. */
    @Hidden
    @ForceInline
    static Object invokeImpl(DirectMethodHandleAccessor accessor, Object receiver, Object[] arguments)
            throws Throwable {
        if (accessor.getClass() != SharedMethodAccessor.class)
            return Originals.invokeImpl(accessor, receiver, arguments);
        Callee callee = ((SharedMethodAccessor) accessor).callee;
        GeneratedAccessor generated = callee.inflated();
        return generated != null ? generated.call(receiver, arguments) : callee.call(receiver, arguments);
    }
}
