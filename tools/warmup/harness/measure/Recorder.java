// Measures iterations: start(), the work, stop(), record(checksum). None of the three allocates.
// The code in this folder runs in the VM under test, so it is Java 8, with no lambda and no string concatenation.
package kiln.warmup;

final class Recorder {
    private static final Counters COUNTERS = new Counters(Boolean.getBoolean("kiln.warmup.counters"));
    // Made now, because HotSpot allocates the unused strings of a class when it first gives one of its methods to C2.
    private static final Error WRITE_FAILED = new Error("kiln-warmup cannot write its iterations; is the disk full?");
    private static long startNanos, stopNanos, allocatedBytes, gcMillis, compileMillis;

    static {
        System.load(System.getProperty("kiln.warmup.probe"));
        // A rehearsal, with no file to write to: linking allocates.
        start();
        stop();
        write(0, 0, 0, 0, 0, 0);
        check(open(System.getProperty("kiln.warmup.iterations"), Long.getLong("kiln.warmup.launch")));
    }

    private Recorder() {}

    private static native boolean open(String path, long launchNanos);
    private static native void sample(boolean before);
    private static native boolean write(long start, long wall, long allocated, long gc, long compile, long checksum);

    static void initialize() {}

    static void start() {
        gcMillis = COUNTERS.gcMillis();
        compileMillis = COUNTERS.compileMillis();
        allocatedBytes = COUNTERS.allocatedBytes();
        sample(true);
        startNanos = System.nanoTime();
    }

    static void stop() {
        stopNanos = System.nanoTime();
        sample(false);
        allocatedBytes = since(allocatedBytes, COUNTERS.allocatedBytes());
        compileMillis = since(compileMillis, COUNTERS.compileMillis());
        gcMillis = since(gcMillis, COUNTERS.gcMillis());
    }

    static void record(long checksum) {
        check(write(startNanos, stopNanos - startNanos, allocatedBytes, gcMillis, compileMillis, checksum));
    }

    private static long since(long before, long now) {
        return before < 0 ? Counters.UNKNOWN : now - before;
    }

    private static void check(boolean written) {
        if (!written) {
            throw WRITE_FAILED;
        }
    }
}
