// One thread swaps arrays, indices, switch keys and receivers while compiled loops use them. A loop may see any value
// that was written, but never half of one, and never one value for a check and another for its use.
// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThresholdScaling=0.05
import java.util.function.IntSupplier;

public class RacingLoops {
    static final int ROUNDS = 1500, MARK = 7, FAR = 1 << 29;

    static class Small { int id() { return 1; } }
    static final class Large extends Small { long a = -1, b = -1; int id = 2; @Override int id() { return id; } }

    static final class Shared {
        int[] array = marked(300);
        int index, key;
        Object receiver = new Small();
        final int[] indices = new int[300], table = marked(8);
        final long[] longs = new long[301], longCopy = new long[301];
        final char[] chars = new char[301], charCopy = new char[301];
    }

    static volatile boolean done;
    static volatile int flips;

    static int[] marked(int length) {
        int[] array = new int[length];
        for (int i = 0; i < length; i++) array[i] = MARK;
        return array;
    }

    // Each of these returns how many impossible things it saw.
    static int swappedArray(Shared s) {
        int wrong = 0;
        for (int i = 0; i < s.array.length; i++) wrong += s.array[i] ^ MARK;
        return wrong;
    }

    static int swappedIndex(Shared s) {
        int wrong = 0;
        for (int i = 0; i < 300; i++) {
            int index = s.indices[i];
            if (index < s.table.length) wrong += s.table[index] ^ MARK;
            s.indices[299 - i] &= FAR | 7;
        }
        return wrong;
    }

    static int indexFromVectors(Shared s) {
        int most = 0;
        for (int index : s.indices) most = Math.max(most, index);
        return most < s.table.length ? s.table[most] ^ MARK : most ^ FAR;
    }

    static int swappedKey(Shared s) {
        int wrong = 0;
        for (int i = 0; i < 300; i++) {
            switch (i % 2 == 0 ? s.key : s.indices[i]) {
                case 0 -> s.index++;
                case 1 -> s.index += 3;
                case 2 -> s.index ^= 5;
                case 3 -> s.index *= 7;
                case 4 -> s.index--;
                case 5 -> s.index >>= 1;
                default -> s.index = 0;
                case 6 -> wrong++;
            }
        }
        return wrong;
    }

    static int swappedReceiver(Shared s) {
        Object receiver = s.receiver;
        if (receiver instanceof Large large) return large.a == -1 && large.b == -1 && large.id() == 2 ? 0 : 1;
        return receiver instanceof Small small ? small.id() - 1 : ((String) receiver).length() - 3;
    }

    static int tornElements(Shared s) {
        for (int i = 1; i < s.longs.length; i++) s.longCopy[i - 1] = s.longs[i];
        for (int i = 1; i < s.chars.length; i++) s.charCopy[i - 1] = s.chars[i];
        int wrong = 0;
        for (long value : s.longCopy) wrong += (int) value ^ (int) (value >> 32);
        for (char value : s.charCopy) wrong += value >> 8 ^ value & 0xff;
        return wrong;
    }

    // A loop that skips an element must not write it back: the other thread counts in it.
    static void storeAround(int[] counts, int[] skip) {
        for (int i = 0; i < counts.length; i++) if (skip[i] == 0) counts[i] = i;
    }

    static void flip(Shared s, int[] counts) {
        int[][] arrays = {marked(300), marked(2)};
        Object[] receivers = {new Small(), new Large(), "abc"};
        for (int n = 0; !done; flips = ++n) {
            int odd = n & 1;
            s.array = arrays[odd];
            s.key = odd == 0 ? n % 6 : FAR;
            s.receiver = receivers[n % 3];
            for (int i = 0; i < 300; i++) s.indices[i] = odd * FAR;
            for (int i = 0; i < 301; i++) s.longs[i] = -odd;
            for (int i = 0; i < 301; i++) s.chars[i] = (char) -odd;
            counts[21]++;
        }
    }

    static void race(String name, IntSupplier body) {
        int wrong = 0;
        for (int i = 0, start = flips; i < ROUNDS || flips - start < ROUNDS; i++) {
            try {
                wrong |= body.getAsInt();
            } catch (ArrayIndexOutOfBoundsException e) {
                wrong |= name.equals("array") ? 0 : 1;
            }
        }
        System.out.println(name + " " + wrong);
    }

    public static void main(String[] args) throws InterruptedException {
        Shared s = new Shared();
        int[] counts = new int[64], skip = new int[64];
        skip[21] = 1;
        Thread flipper = new Thread(() -> flip(s, counts));
        flipper.start();
        race("array", () -> swappedArray(s));
        race("index", () -> swappedIndex(s));
        race("reduced index", () -> indexFromVectors(s));
        race("key", () -> swappedKey(s));
        race("receiver", () -> swappedReceiver(s));
        race("tearing", () -> tornElements(s));
        race("neighbour", () -> { storeAround(counts, skip); return 0; });
        done = true;
        flipper.join();
        System.out.println("lost counts " + (flips - counts[21]));
    }
}
