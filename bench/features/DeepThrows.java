// Exceptions, large: through many frames, locks and finally blocks, wrapped on the way, and with their traces read.
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.LongSupplier;

public final class DeepThrows implements LongSupplier {
    private long unwound;

    private int descend(int depth) {
        if (depth == 0) {
            throw new IllegalStateException("at the bottom");
        }
        if (depth % 40 == 0) {
            try {
                return descend(depth - 1);
            } catch (RuntimeException e) {
                throw new IllegalStateException("in layer " + depth, e);
            }
        }
        return depth % 8 == 0 ? descendLocked(depth) : descend(depth - 1) + 1;
    }

    private synchronized int descendLocked(int depth) {
        try {
            return descend(depth - 1);
        } finally {
            unwound++;
        }
    }

    private long walk(int depth) {
        return depth > 0 ? walk(depth - 1)
                : StackWalker.getInstance().walk(frames -> frames.filter(f -> f.getMethodName().equals("walk")).count());
    }

    @Override
    public long getAsLong() {
        long sum = unwound = 0;
        for (int i = 0; i < 1500; i++) {
            try {
                sum += descend(50 + i % 100);
            } catch (IllegalStateException e) {
                if (i % 10 == 0) {
                    sum += e.getCause().getStackTrace()[1].getLineNumber();
                }
                if (i % 50 == 0) {
                    StringWriter text = new StringWriter();
                    e.printStackTrace(new PrintWriter(text));
                    sum += text.getBuffer().indexOf("descend") + walk(100);
                }
            }
        }
        return sum * 31 + unwound;
    }
}
