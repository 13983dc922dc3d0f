// flags: -Xmx32m
// Live data can fill most of the heap whatever its shape, and the VM recovers from each OutOfMemoryError.
import java.util.*;
import java.util.function.IntFunction;

public class OutOfMemory {
    static Object[] hoard;
    static int count;

    static void elsewhere(Runnable body) throws InterruptedException {
        Thread thread = new Thread(body);
        thread.start();
        thread.join();
    }

    static void fill(int bytes) {
        hoard = new Object[(32 << 20) / bytes];
        try {
            for (count = 0; ; count++) hoard[count] = new byte[bytes - 16];
        } catch (OutOfMemoryError e) {
            hoard = null;
            System.out.println(bytes + ": " + e.getMessage() + ", past 75%: " + ((long) count * bytes > 24 << 20));
        }
    }

    static void refuse(IntFunction<Object> allocation, int length) {
        try {
            allocation.apply(length);
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            System.out.println(e);
        }
    }

    static void fragment(int bytes) {
        hoard = new Object[(22 << 20) / bytes];
        for (int i = 0; i < hoard.length; i++) hoard[i] = new byte[bytes - 16];
        System.gc();
        for (int i = 0; i < hoard.length; i++) if (i % 3 != 0) hoard[i] = null;
    }

    public static void main(String[] args) throws Exception {
        for (int bytes : new int[] {64, 600, 5000, 20_000, 100_000}) elsewhere(() -> fill(bytes));
        for (int bytes : new int[] {128, 40_000}) {
            elsewhere(() -> fragment(bytes));
            elsewhere(() -> System.out.println("fits among scattered survivors: " + new byte[12 << 20].length));
            hoard = null;
        }
        refuse(long[]::new, Integer.MAX_VALUE);
        refuse(byte[]::new, Integer.MAX_VALUE - 8);
        refuse(Object[]::new, -1);
        refuse(n -> new int[0][n], -2);
        refuse(n -> new int[n][n], 10_000);
    }
}
