import static java.lang.invoke.MethodHandles.*;

import java.lang.invoke.*;
import java.lang.reflect.*;

/** Finds members for the static initializers of programs, which may not throw checked exceptions. */
public final class Handles {
    public static Field field(String name) {
        return find(Model.Cell.class.getFields(), name);
    }

    public static Method method(Class<?> owner, String name) {
        return find(owner.getDeclaredMethods(), name);
    }

    private static <T extends Member> T find(T[] members, String name) {
        for (T member : members)
            if (member.getName().equals(name)) return member;
        throw new AssertionError(name);
    }

    public static Constructor<Model.Cell> constructor() {
        try {
            return Model.Cell.class.getConstructor(int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static VarHandle variable(Class<?> owner, String name) {
        try {
            return lookup().unreflectVarHandle(owner.getField(name));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Wraps a method of type (int, Cell)int in one of several combinators, keeping its type. */
    public static MethodHandle adapt(Method method, int way) {
        MethodHandle target = handle(method), add = handle(method(Model.Cell.class, "add"));
        MethodHandle swappedAdd = permuteArguments(add, target.type(), 1, 0);
        return switch (way) {
            case 0 -> filterArguments(target, 0, handle(method(Integer.class, "reverseBytes")));
            case 1 -> filterReturnValue(target, insertArguments(handle(method(Integer.class, "rotateLeft")), 1, 3));
            case 2 -> guardWithTest(handle(method(Handles.class, "isSmall")), target, swappedAdd);
            case 3 -> catchException(target, RuntimeException.class, dropArguments(constant(9), 0, RuntimeException.class));
            case 4 -> target.asType(target.type().generic()).asType(target.type());
            case 5 -> target.asSpreader(Object[].class, 2).asCollector(Object[].class, 2).asType(target.type());
            case 6 -> foldArguments(dropArguments(target, 1, int.class), swappedAdd);
            default -> target;
        };
    }

    static boolean isSmall(int value) {
        return value < 100;
    }

    private static MethodHandle handle(Method method) {
        try {
            return lookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    public static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value);
    }

    /** In two of the last rounds, while the caller may be running on the old target. */
    public static void opaqueRetarget(MutableCallSite site) {
        if (Inputs.round >= Inputs.WARM_ROUNDS && Inputs.round % 20 == 0) site.setTarget(constant(Inputs.round));
    }

    public static int zero() { return 0; }
    public static int negate(int a) { return -a; }
    public static int quotient(int a, int b) { return a / b; }
    public static long clamp(long a, int low, int high) { return Math.max(low, Math.min(a, high)); }
}
