package kiln;

import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Drives and inspects kiln's compiler from a Java program. It needs {@code -XX:+WhiteBoxAPI}: without that, or on
 * another VM, every method that asks the VM throws {@link IllegalStateException}.
 */
public final class WhiteBox {
    private static final int WHOLE_METHOD = -1;
    private static final boolean ENABLED = probe();

    /**
     * What a method has done since its profiling began. Tier 4 counts neither calls nor iterations, and threads that
     * race may lose counts.
     */
    public record Counters(long calls, long iterations, long failedGuards, long recompiles) {}

    private WhiteBox() {}

    public static boolean isEnabled() {
        return ENABLED;
    }

    /** The one method of this name that the class declares; {@code "<init>"} names its one constructor. */
    public static Executable method(Class<?> owner, String name) {
        List<Executable> found = name.equals("<init>") ? List.of(owner.getDeclaredConstructors())
            : Arrays.<Executable>stream(owner.getDeclaredMethods()).filter(m -> m.getName().equals(name)).toList();
        if (found.isEmpty())
            throw new IllegalArgumentException(owner.getName() + " declares no method " + name);
        if (found.size() > 1)
            throw new IllegalArgumentException("there are several of " + found + "; choose one by reflection");
        return found.get(0);
    }

    /** Makes the next calls record a profile, which otherwise begins only once the method is warm. */
    public static void startProfiling(Executable method) {
        startProfiling0(checked(method));
    }

    /** Compiles the method at tier 2, 3 or 4, in place of any code that it has, and returns when that code is in use. */
    public static void compile(Executable method, int tier) {
        compile0(checked(method), WHOLE_METHOD, tier);
    }

    /** Likewise for on-stack replacement, at tier 3 or 4. {@code bci} is one of {@link #loops}. */
    public static void compileLoop(Executable method, int bci, int tier) {
        compile0(checked(method), checkedBci(bci), tier);
    }

    /** The bytecode indices at which the method's loops start, in ascending order. */
    public static int[] loops(Executable method) {
        return Arrays.stream(loops0(checked(method))).sorted().distinct().toArray();
    }

    /** The tier in which the next call will run: 0 for the interpreter, 2, 3 or 4. */
    public static int tier(Executable method) {
        return tier0(checked(method), WHOLE_METHOD);
    }

    /** The tier of the code for on-stack replacement of this loop, or 0 if there is none. */
    public static int loopTier(Executable method, int bci) {
        return tier0(checked(method), checkedBci(bci));
    }

    /**
     * Sends the method back to the interpreter, with its loops and its running frames. Copies that are inlined into
     * other methods stay.
     */
    public static void deoptimize(Executable method) {
        deoptimize0(checked(method));
    }

    public static Counters counters(Executable method) {
        long[] counts = counters0(checked(method));
        return new Counters(counts[0], counts[1], counts[2], counts[3]);
    }

    /** How many events of this type the whole VM has had: "install", "deoptimization", "collection" and so on. */
    public static long eventCount(String event) {
        requireEnabled();
        return eventCount0(Objects.requireNonNull(event, "event"));
    }

    /** Writes a {@code mark} event to the event log, if there is one. */
    public static void markIteration(String label, long iteration) {
        requireEnabled();
        mark0(Objects.requireNonNull(label, "label"), iteration);
    }

    /** The IR, after the last pass, of the tier-3 or tier-4 code that the method has now. */
    public static FinalIr finalIr(Executable method) {
        return new FinalIr(finalIr0(checked(method), WHOLE_METHOD), method.toString());
    }

    public static FinalIr finalIrOfLoop(Executable method, int bci) {
        return new FinalIr(finalIr0(checked(method), checkedBci(bci)), method + " @ " + bci);
    }

    private static boolean probe() {
        try {
            return enabled0();
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    private static void requireEnabled() {
        if (!ENABLED)
            throw new IllegalStateException("kiln.WhiteBox works only on kiln, with -XX:+WhiteBoxAPI");
    }

    private static Executable checked(Executable method) {
        requireEnabled();
        return Objects.requireNonNull(method, "method");
    }

    private static int checkedBci(int bci) {
        if (bci < 0)
            throw new IllegalArgumentException("no loop starts at bci " + bci);
        return bci;
    }

    private static native boolean enabled0();
    private static native void startProfiling0(Executable method);
    private static native void compile0(Executable method, int bci, int tier);
    private static native int[] loops0(Executable method);
    private static native int tier0(Executable method, int bci);
    private static native void deoptimize0(Executable method);
    private static native long[] counters0(Executable method);
    private static native long eventCount0(String event);
    private static native void mark0(String label, long iteration);
    private static native String finalIr0(Executable method, int bci);
    static native String operations0(); // of the IR, with spaces between
}
