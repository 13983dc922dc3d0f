import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** java.lang.reflect.Array: every widening, and the refusals. */
public class ArrayAccess {
    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static void set(Object array, int index, Object value) {
        show(() -> {
            Array.set(array, index, value);
            return Array.get(array, index);
        });
    }

    public static void main(String[] args) {
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};
        for (Object value : new Object[] {true, (byte) -2, 'x', (short) -300, -70000, (1L << 53) + 1, 1.5f, 2.5, "text"}) {
            StringBuilder line = new StringBuilder();
            for (Class<?> type : types) {
                Object array = Array.newInstance(type, 2);
                try {
                    Array.set(array, 1, value);
                    line.append(Array.get(array, 1)).append(' ');
                } catch (IllegalArgumentException e) {
                    line.append("- ");
                }
            }
            System.out.println(line.toString().strip());
        }
        show(() -> Array.getLong(new byte[] {-1}, 0));
        show(() -> Array.getDouble(new char[] {'\uffff'}, 0));
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.getInt(new Integer[] {1}, 0));
        show(() -> {
            double[] reals = new double[3];
            Array.setByte(reals, 0, (byte) -1);
            Array.setFloat(reals, 1, 0.25f);
            Array.setChar(reals, 2, '\uffff');
            return Arrays.toString(reals);
        });
        set(new String[1], 0, 1);
        set(new String[1], 0, null);
        set(new int[1], 0, null);
        set(new int[1], 1, 1);
        set(new Object[1], -1, 1);
        set("text", 0, 1);
        show(() -> Array.getLength(new long[5]));
        show(() -> Array.getLength("text"));
        show(() -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));
        show(() -> Array.newInstance(int.class, -1));
        show(() -> Array.newInstance(int.class, 0, -2));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int.class, new int[256]));
        show(() -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 1));
    }
}
