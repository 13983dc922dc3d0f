// System.arraycopy's results and messages, and the string and array loops that the VM replaces.
import java.nio.charset.StandardCharsets;
import java.util.*;

public class ArrayCopies {
    static void attempt(Object from, int fromIndex, Object to, int toIndex, int count) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e instanceof NullPointerException ? "null" : e);
        }
    }

    public static void main(String[] args) {
        attempt(null, 0, new int[1], 0, 0);
        attempt("x", 0, new int[1], 0, 0);
        attempt(new int[1], 0, "x", 0, 0);
        attempt(new int[1], 0, new float[1], 0, 0);
        attempt(new int[1], 0, new Object[1], 0, 0);
        attempt(new String[1], 0, new long[1], 0, 0);
        attempt(new int[3], -1, new int[3], 0, 1);
        attempt(new Object[3], 0, new Object[3], -1, 1);
        attempt(new byte[3], 0, new byte[3], 0, -1);
        attempt(new char[3], 2, new char[9], 0, Integer.MAX_VALUE);
        attempt(new String[9], 0, new Object[3], 2, 2);
        attempt(new long[3], 3, new long[3], 3, 0);
        attempt(new Integer[] {1}, 0, new String[1], 0, 1);
        attempt(new Integer[1], 0, new String[1], 0, 1);
        String[] partly = new String[3];
        attempt(new Object[] {"a", 1, "c"}, 0, partly, 0, 3);
        System.out.println(Arrays.toString(partly));

        Random random = new Random(1);
        long sum = 0;
        for (int length = 1; length < 600; length += 1 + length / 20) {
            char[] chars = new char[length];
            short[] shorts = new short[length];
            int[] ints = new int[length];
            for (int i = 0; i < length; i++) {
                chars[i] = (char) random.nextInt(128);
                shorts[i] = (short) (ints[i] = random.nextInt());
            }
            int at = random.nextInt(length);
            for (char odd : new char[] {'a', '\u00e9', '\u20ac'}) {
                char[] changed = chars.clone();
                changed[at] = odd;
                String text = new String(changed);
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                sum = sum * 31 + Objects.hash(text, Arrays.hashCode(bytes), Arrays.hashCode(text.toCharArray()),
                    text.indexOf(odd), text.indexOf('q', at), Arrays.mismatch(chars, changed), text.concat("\u20ac"),
                    text.equals(new String(chars)), new String(bytes, StandardCharsets.UTF_8));
            }
            int[] shifted = ints.clone();
            System.arraycopy(shifted, 0, shifted, at, length - at);
            System.arraycopy(shorts, at, shorts, 0, length - at);
            sum = sum * 31 + Objects.hash(Arrays.hashCode(shifted), Arrays.hashCode(shorts), Arrays.mismatch(ints, shifted));
        }
        System.out.println(sum);
    }
}
