// Calls and recursion: three classic functions that do little but call themselves.
import java.util.function.LongSupplier;

public final class Recursion implements LongSupplier {
    private int size = 30;

    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static int takeuchi(int x, int y, int z) {
        if (y >= x) {
            return z;
        }
        return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    private static long paths(int right, int down) {
        if (right == 0 || down == 0) {
            return 1;
        }
        return paths(right - 1, down) + paths(right, down - 1);
    }

    @Override
    public long getAsLong() {
        return fibonacci(size) + takeuchi(size - 6, 16, 8) + paths(size / 3 + 2, 11);
    }
}
