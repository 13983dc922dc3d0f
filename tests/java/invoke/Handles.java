import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** Direct method handles of every kind, call sites and VarHandles. */
public class Handles {
    interface Greeter {
        default String greet() { return "default"; }
        static String make() { return "static"; }
        private String secret() { return "private"; }
    }
    static class Base implements Greeter {
        static double scale = 1.5;
        int count;
        String name() { return "base"; }
        final String fixed() { return "final"; }
    }
    static class Derived extends Base {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
        Derived(int count) { this.count = count; }
        String name() { return "derived"; }
        public String greet() { return "overridden"; }
    }

    static double sum(byte b, long j, float f, double d, char c, int i, short s) { return b + j + f + d + c + i + s; }

    interface Action { Object run() throws Throwable; }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName() + (e.getCause() == null ? "" : " <- " + e.getCause().getClass().getName()));
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Derived derived = (Derived) lookup.findConstructor(Derived.class, methodType(void.class, int.class)).invokeExact(4);
        for (MethodHandle handle : List.of(lookup.findVirtual(Base.class, "name", text),
                lookup.findVirtual(Base.class, "fixed", text), lookup.findVirtual(Base.class, "greet", text),
                lookup.findVirtual(Greeter.class, "greet", text), lookup.findVirtual(Greeter.class, "secret", text),
                lookup.unreflect(Greeter.class.getMethod("greet")), lookup.findGetter(Derived.class, "count", int.class)))
            System.out.println(lookup.revealDirect(handle) + " -> " + handle.invoke(derived));
        show(() -> Derived.LOOKUP.findSpecial(Base.class, "name", text, Derived.class).invoke(derived));
        show(() -> lookup.findStatic(Greeter.class, "make", text).invoke());
        show(() -> lookup.findVirtual(List.class, "toString", text).invoke(List.of(1)));
        show(() -> Arrays.toString((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1})));
        show(() -> lookup.findStatic(Handles.class, "sum", MethodType.fromMethodDescriptorString("(BJFDCIS)D", null))
                .invoke((byte) -1, 2L, 0.5f, 0.25, 'A', 100, (short) -7));
        lookup.findStaticSetter(Base.class, "scale", double.class).invokeExact(2.5);
        System.out.println(Base.scale);

        show(() -> lookup.findVirtual(Base.class, "absent", text));
        show(() -> lookup.findStatic(Base.class, "name", text));
        show(() -> lookup.findVirtual(Base.class, "<init>", methodType(void.class)));
        show(() -> lookup.findConstructor(Derived.class, methodType(void.class)));
        show(() -> lookup.findGetter(Base.class, "count", long.class));
        show(() -> lookup.findStaticGetter(Base.class, "count", int.class));
        show(() -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show(() -> lookup.findVirtual(Base.class, "name", text).invoke((Base) null));
        show(() -> lookup.findVirtual(Base.class, "fixed", text).invoke((Base) null));
        show(() -> lookup.findVirtual(Base.class, "name", text).invokeExact(derived));

        for (CallSite site : List.of(new MutableCallSite(methodType(int.class)), new VolatileCallSite(methodType(int.class)))) {
            MethodHandle invoker = site.dynamicInvoker();
            long total = 0;
            for (int target = 1; target <= 3; target++) {
                site.setTarget(MethodHandles.constant(int.class, target));
                for (int i = 0; i < 1000; i++)
                    total += (int) invoker.invokeExact();
            }
            System.out.println(total);
        }

        VarHandle count = lookup.findVarHandle(Base.class, "count", int.class);
        System.out.println(count.compareAndSet(derived, 4, 5) + " " + (int) count.getAndAdd(derived, 2) + " " + derived.count);
        System.out.println(lookup.findStaticVarHandle(Base.class, "scale", double.class).getAndSet(0.5) + " " + Base.scale);
        VarHandle element = MethodHandles.arrayElementVarHandle(String[].class);
        show(() -> element.compareAndExchange(new String[] {"a"}, 0, "a", "b"));
        show(() -> element.getVolatile(new String[0], 0));
        show(() -> count.get("text"));
    }
}
