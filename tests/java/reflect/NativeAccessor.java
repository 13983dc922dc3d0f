// flags: -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.concurrent.Callable;

/** Method.invoke and Constructor.newInstance as the VM itself carries them out. */
public class NativeAccessor {
    interface Named { default String name() { return "default"; } }
    static class Base implements Named {
        Base() {}
        Base(long size) { throw new IllegalStateException("size " + size); }
    }
    static class Derived extends Base { public String name() { return "derived"; } }

    static String mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
        return "" + z + b + c + s + i + j + f + d + text;
    }
    static byte negative() { return -5; }
    static void nothing() {}

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e + (e.getCause() == null ? "" : " <- " + e.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        Method mix = NativeAccessor.class.getDeclaredMethod("mix", boolean.class, byte.class, char.class, short.class,
                int.class, long.class, float.class, double.class, String.class);
        show(() -> mix.invoke(null, true, (byte) -1, 'c', (byte) -2, 'A', -3, 4L, 0.5f, null));
        show(() -> mix.invoke(null, true, 1, 'c', (byte) -2, 'A', -3, 4L, 0.5f, null));
        show(() -> mix.invoke(null, null, (byte) -1, 'c', (byte) -2, 'A', -3, 4L, 0.5f, null));
        show(() -> mix.invoke(null, true, (byte) -1, 'c', (byte) -2, 'A', -3, 4L, 0.5f, 9));
        show(() -> mix.invoke(null));
        show(() -> NativeAccessor.class.getDeclaredMethod("negative").invoke(null, (Object[]) null));
        show(() -> NativeAccessor.class.getDeclaredMethod("nothing").invoke("ignored"));

        Method name = Named.class.getMethod("name");
        show(() -> name.invoke(new Base()));
        show(() -> name.invoke(new Derived()));
        show(() -> name.invoke("text"));
        show(() -> Derived.class.getDeclaredConstructor().newInstance().name());
        show(() -> Base.class.getDeclaredConstructor(long.class).newInstance(3));

        for (String invoker : new String[] {"invoke", "invokeExact"})
            show(() -> MethodHandle.class.getMethod(invoker, Object[].class)
                    .invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show(() -> VarHandle.class.getMethod("getAndAdd", Object[].class)
                .invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]));
    }
}
