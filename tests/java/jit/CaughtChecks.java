// Checks that fail all the time in compiled code. Whatever a handler asks of the exception, the answer is complete.
public class CaughtChecks {
    static final int[] FOUR = {1, 2, 3, 4};
    static final Object[] THINGS = {"text", 7, null};
    static int finished;
    static RuntimeException kept;

    static int fail(int i) {
        try {
            return FOUR[i % 11 - 3] + ((String) THINGS[i % 3]).length() / (i % 2);
        } finally {
            finished++;
        }
    }

    static int byClass(int i) {
        try {
            return fail(i);
        } catch (RuntimeException e) {
            return e instanceof IndexOutOfBoundsException ? -1 : e.getClass() == ArithmeticException.class ? -2 : -3;
        }
    }

    static void keep(int i) {
        try {
            fail(i);
        } catch (RuntimeException e) {
            if (e == kept) {
                throw new AssertionError("the same exception twice");
            }
            kept = e;
        }
    }

    static long overflow(int i) {
        long sum;
        try {
            sum = Math.addExact(Integer.MAX_VALUE - 1, i % 3);
        } catch (ArithmeticException e) {
            sum = -1;
        }
        try {
            return sum + Math.multiplyExact(Long.MAX_VALUE / 2, i % 4);
        } catch (ArithmeticException e) {
            return sum + e.getMessage().length();
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 33_000; i++) {
            sum = sum * 31 + byClass(i) + overflow(i);
            keep(i);
        }
        System.out.println(sum + " " + finished);
        for (int i : new int[] {0, 3, 4, 5, 6, 10}) {
            kept = null;
            keep(i);
            System.out.println(kept + (kept == null ? "" : " " + java.util.Arrays.toString(kept.getStackTrace())));
        }
    }
}
