package jdk.internal.reflect;

import java.lang.reflect.Executable;

/** Private methods of the JDK's. The VM links a call of one of these to the method of the same name there. */
final class Originals {
    private Originals() {}

    static native boolean useNativeAccessor(Executable member);

    static native Object invokeImpl(DirectMethodHandleAccessor accessor, Object receiver, Object[] arguments)
        throws Throwable;
}
