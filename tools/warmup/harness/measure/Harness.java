// Usage: Harness method|main ADAPTER ITERATIONS [ARGUMENT...]
// The adapter, which Adapter.java has written, calls the benchmark directly: reflection would box, and a method handle
// would make classes in the middle of a run.
package kiln.warmup;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

public final class Harness extends Thread {
    /** For the adapter: what it passes to the benchmark, and where it leaves a result that is an object. */
    public static String[] arguments;
    public static Object result;

    private static CRC32 printed; // if the benchmark is a main
    private static volatile boolean iterating;

    public static void main(String[] words) {
        try {
            measure(words);
        } catch (Throwable thrown) {
            iterating = false;
            thrown.printStackTrace();
            System.exit(1);
        }
        System.exit(0); // whatever threads the benchmark has left
    }

    private static void measure(String[] words) throws ReflectiveOperationException {
        int iterations = Integer.parseInt(words[2]);
        arguments = Arrays.copyOfRange(words, 3, words.length);
        if (words[0].equals("main")) {
            printed = new CRC32();
            FileOutputStream out = new FileOutputStream(FileDescriptor.out);
            System.setOut(new PrintStream(new BufferedOutputStream(new CheckedOutputStream(out, printed)), true) {
                @Override
                public void close() { // the next iteration needs it too
                    flush();
                }
            });
            Runtime.getRuntime().addShutdownHook(new Harness());
        }
        Recorder.initialize();
        LongSupplier benchmark = (LongSupplier) Class.forName(words[1]).getConstructor().newInstance();
        checksum(0); // linking allocates
        for (int i = 0; i < iterations; i++) {
            System.arraycopy(words, 3, arguments, 0, arguments.length); // a main may change them
            iterating = true;
            Recorder.start();
            long value = benchmark.getAsLong();
            Recorder.stop();
            iterating = false;
            Recorder.record(checksum(value));
        }
    }

    /** A main that calls System.exit has made one iteration. */
    @Override
    public void run() {
        if (iterating) {
            Recorder.stop();
            Recorder.record(checksum(0));
        }
    }

    private static long checksum(long value) {
        if (printed == null) {
            return result == null ? value : hashOf(result);
        }
        System.out.flush();
        long sum = printed.getValue();
        printed.reset();
        return sum;
    }

    /** Only of kinds whose hash is the same in every process. */
    private static long hashOf(Object value) {
        if (value instanceof Long) {
            return (Long) value;
        } else if (value instanceof String || value instanceof Integer || value instanceof Double
                || value instanceof Boolean || value instanceof java.math.BigInteger) {
            return value.hashCode();
        } else if (value instanceof byte[]) {
            return Arrays.hashCode((byte[]) value);
        } else if (value instanceof int[]) {
            return Arrays.hashCode((int[]) value);
        } else if (value instanceof long[]) {
            return Arrays.hashCode((long[]) value);
        }
        return value instanceof double[] ? Arrays.hashCode((double[]) value) : 0;
    }
}
