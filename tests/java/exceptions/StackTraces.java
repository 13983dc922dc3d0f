import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Arrays;
import java.util.List;

/** Which frames stack traces and StackWalker show, and what they say about them. */
public class StackTraces {
    static class Base extends RuntimeException {
        @Override
        public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Derived extends Base { }

    static class Maker {
        final Throwable made = new Derived();
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static void print(String title, Throwable t) {
        System.out.println(title + ": " + Arrays.toString(t.getStackTrace()));
    }

    static Throwable nested(int depth) {
        return depth == 0 ? new Throwable() : nested(depth - 1);
    }

    static long countFrames(int depth) {
        return depth == 0 ? StackWalker.getInstance().walk(frames -> frames.count()) : countFrames(depth - 1);
    }

    static class Callee {
        static Class<?> caller() { return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    }

    static void describe(int unused, String alsoUnused) {
        List<StackFrame> frames = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(s -> s.toList());
        for (StackFrame f : frames)
            System.out.println(f + " " + f.getMethodName() + f.getDescriptor() + " bci " + f.getByteCodeIndex());
    }

    public static void main(String[] args) throws Exception {
        print("constructors", new Maker().made);
        Runnable lambda = () -> print("lambda", new Error());
        lambda.run();
        Throwable refilled = nested(3);
        print("nested", refilled);
        print("refilled", refilled.fillInStackTrace());
        for (int depth : new int[] {253, 254, 255, 2000})
            System.out.println("depth " + nested(depth).getStackTrace().length);

        try {
            Broken.value++;
        } catch (ExceptionInInitializerError e) {
            print("initializer", e);
            print("its cause", e.getCause());
        }
        try {
            new Object().notify();
        } catch (IllegalMonitorStateException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(top + " " + top.getLineNumber() + " " + top.getModuleName() + " " + e.getMessage());
            System.out.println(e.getStackTrace()[1].getClassLoaderName());
        }

        Runnable walker = () -> describe(0, "");
        walker.run();
        System.out.println("walked " + countFrames(100));
        System.out.println(Callee.caller());
        System.out.println(Callee.class.getDeclaredMethod("caller").invoke(null));
    }
}
