package jdk.internal.reflect;

import java.lang.reflect.Method;
import jdk.internal.vm.annotation.Hidden;

/** The superclass of the classes that -XX:ReflectionAccessor=inflate makes, one for each member. */
abstract class GeneratedAccessor {
    Callee callee;

    abstract Object call(Object receiver, Object[] arguments) throws Throwable;

    /** For arguments that must be widened, or are wrong. */
    @Hidden
    final Object callNatively(Object receiver, Object[] arguments) throws Throwable {
        return callee.member instanceof Method ? callee.call(receiver, arguments) : callee.construct(arguments);
    }
}
