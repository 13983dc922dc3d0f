// Compiled code takes final fields to be constant, and must see every way of changing one all the same.
// flags: --sun-misc-unsafe-memory-access=allow
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.function.IntConsumer;

public class FinalFields {
    static final class Holder {
        final int reflected, handled, unsafe;

        Holder(int value) {
            reflected = handled = unsafe = value;
        }
    }

    static final Holder CONSTANT = new Holder(1);
    static final int ROUNDS = 60_000;

    static void set(String name, Holder holder, int value) {
        try {
            Field field = Holder.class.getDeclaredField(name);
            field.setAccessible(true);
            switch (name) {
                case "reflected" -> field.setInt(holder, value);
                case "handled" -> MethodHandles.lookup().unreflectSetter(field).invoke(holder, value);
                default -> setUnsafely(field, holder, value);
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    @SuppressWarnings("removal")
    static void setUnsafely(Field field, Holder holder, int value) throws ReflectiveOperationException {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        unsafe.putInt(holder, unsafe.objectFieldOffset(field), value);
    }

    /** The callback changes a field while this frame is running. */
    static long sum(Holder holder, IntConsumer[] callbacks, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += holder.reflected + 10 * holder.handled + 100 * holder.unsafe;
            callbacks[i % callbacks.length].accept(i);
            sum += 1000 * (CONSTANT.reflected + 10 * CONSTANT.handled + 100 * CONSTANT.unsafe);
        }
        return sum;
    }

    static int countdown;

    public static void main(String[] args) {
        Holder holder = new Holder(1);
        for (String name : new String[] {"reflected", "handled", "unsafe"}) {
            countdown = ROUNDS;
            IntConsumer changer = i -> {
                if (--countdown == 0) {
                    set(name, holder, 2);
                    set(name, CONSTANT, 3);
                }
            };
            IntConsumer[] callbacks = {i -> {}, i -> {}, i -> {}, i -> {}, i -> {}, changer, i -> {}};
            long total = 0;
            for (int round = 0; round < ROUNDS + 10; round++) {
                total += sum(holder, callbacks, 9);
            }
            System.out.println(name + " " + total);
        }
    }
}
