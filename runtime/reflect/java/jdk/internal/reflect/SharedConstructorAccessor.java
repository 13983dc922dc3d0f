package jdk.internal.reflect;

import java.lang.reflect.Constructor;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/** As SharedMethodAccessor, for a constructor. */
final class SharedConstructorAccessor extends DirectConstructorHandleAccessor {
    private final Callee callee;

    SharedConstructorAccessor(Constructor<?> constructor) {
        super(constructor, null);
        callee = new Callee(constructor, void.class);
    }

    @Override
    @Hidden
    @ForceInline
    Object invokeImpl(Object[] arguments) throws Throwable {
        GeneratedAccessor generated = callee.inflated();
        return generated != null ? generated.call(null, arguments) : callee.construct(arguments);
    }
}
