// Branches that become selects and checks that are joined leave the same stores behind, also where an access throws.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;

public class FlattenedCode {
    static final int N = 64;
    static int rises;
    final byte[] bytes = new byte[N];
    final short[] model = new short[N];
    final int[] ints = new int[N];
    Runnable[] tasks = new Runnable[1];
    int low, high;
    long wide;
    boolean odd;
    FlattenedCode other = this;

    int adapt(int at) {
        int odds = model[at], middle = low + high + odds;
        if ((bytes[at] & 255) < 128) {
            high = middle;
            model[at] = (short) (odds + 999);
            return 1;
        }
        low = middle + 1;
        model[at] = (short) (odds >> 1);
        return 0;
    }

    int loneStores(int at) {
        int value = bytes[at];
        if (value > 0) rises = value;
        if ((value & 2) == 0) wide = (long) value << 40;
        if ((value & 4) != 0) odd = (value & 1) != 0;
        return value;
    }

    // `other` is at times this object, so the load must see the store.
    int aliased(int at) {
        FlattenedCode that = other;
        int result = that.high;
        if (bytes[at] > 0) {
            low = at;
            result = that.low;
        }
        return result;
    }

    int chain(int at) {
        byte[] x = bytes;
        int count = 0;
        for (int i = at; i < N - 2; i++) if (x[i] > 0 && x[i + 1] > 0 && x[i + 2] < 0) count += 3;
        return count;
    }

    // Only the test keeps the index in range.
    int tested(int at) {
        int[] table = new int[N];
        int sum = table[at & N - 1] = 1;
        for (byte value : bytes) if ((value & 127) < N) sum += table[value & 127];
        return sum;
    }

    int neighbours(int at) {
        ints[at + 1] += bytes[at];
        ints[at - 2] ^= bytes[at + 3] & 255;
        return ints[at + 4]++ + (model[at] & 0xffff) + model[at];
    }

    int prefixes(int at) {
        int count = 0;
        for (int i = at; i < at + 8; i += 1 + (bytes[i] & 1))
            if (bytes[i] > 0 && bytes[i + 1] > 0 && bytes[i + 2] > 0 && bytes[i + 5] > 0) ints[count++] = i;
        return count;
    }

    static final long[] SORTED = new Random(3).longs(40, -128, 128).sorted().toArray();

    int binarySearch(int at) {
        return Arrays.binarySearch(SORTED, bytes[at]);
    }

    int unsigned(int at) {
        int x = bytes[at] << 24, y = bytes[at & 1] << 24;
        long far = (long) x << 32;
        return Integer.compareUnsigned(x, y) + ((x ^ Integer.MIN_VALUE) <= (y ^ Integer.MIN_VALUE) ? 4 : 0)
            + (far + Long.MIN_VALUE > 5 ? 8 : 0) + (x + Integer.MIN_VALUE >= -1 << 24 ? 16 : 0);
    }

    int interfaceArray(int at) {
        tasks[0] = at % 2 == 0 ? null : TASK;
        return tasks[0] == null ? 0 : 1;
    }

    static final Runnable TASK = () -> {};
    static final int[] FAR = {Integer.MAX_VALUE, Integer.MAX_VALUE - 3, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};

    void check(String name, IntUnaryOperator code) {
        Random random = new Random(name.hashCode());
        long sum = 0;
        int thrown = 0;
        for (int round = 0; round < 9000; round++) {
            random.nextBytes(bytes);
            other = random.nextBoolean() ? this : new FlattenedCode();
            tasks = round < 8500 ? new Runnable[1] : new Thread[1];
            int at = round < 8000 ? 2 + random.nextInt(N - 16) : random.nextInt(N + 12) - 6;
            try {
                sum += code.applyAsInt(round >= 8000 && round % 16 == 0 ? FAR[random.nextInt(FAR.length)] : at);
            } catch (ArrayIndexOutOfBoundsException | ArrayStoreException e) {
                sum += e instanceof ArrayStoreException ? 7 : e.getMessage().hashCode();
                thrown++;
            }
            sum = sum * 31 + low + 3L * high + wide + rises + (odd ? 5 : 0) + Arrays.hashCode(ints) + Arrays.hashCode(model);
        }
        System.out.println(name + " " + sum + ", " + thrown + " thrown");
    }

    public static void main(String[] args) {
        FlattenedCode f = new FlattenedCode();
        f.check("adapt", f::adapt);
        f.check("loneStores", f::loneStores);
        f.check("aliased", f::aliased);
        f.check("chain", f::chain);
        f.check("tested", f::tested);
        f.check("neighbours", f::neighbours);
        f.check("prefixes", f::prefixes);
        f.check("binarySearch", f::binarySearch);
        f.check("unsigned", f::unsigned);
        f.check("interfaceArray", f::interfaceArray);
    }
}
