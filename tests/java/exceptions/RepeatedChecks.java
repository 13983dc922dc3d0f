// The exceptions of failed checks are each new and complete, however often one kind is thrown.
public class RepeatedChecks {
    static final int[][] ARRAYS = {new int[1], new int[2]};
    static final Object[] THINGS = {1, 2L, "three"};

    static void fail(int kind, int n) {
        switch (kind) {
            case 0 -> ARRAYS[n / 2 % 2][n / 4 + 2]++;
            case 1 -> ARRAYS[0][0] = n / (n - n);
            case 2 -> ((Thread) THINGS[n / 2 % 3]).isAlive();
            case 3 -> ((Object[]) new Thread[1])[0] = THINGS[n / 2 % 3];
            default -> (n % 2 == 0 ? (String) null : "").concat(((Object) null).toString());
        }
    }

    static void failDeeper(int kind, int n, int depth) {
        if (depth == 0) {
            fail(kind, n);
        } else {
            failDeeper(kind, n, depth - 1);
        }
    }

    public static void main(String[] args) {
        for (int kind = 0; kind < 5; kind++) {
            RuntimeException last = null;
            for (int n = 0; n < 6; n++) {
                try {
                    failDeeper(kind, n, n % 3);
                } catch (RuntimeException e) {
                    int frames = 0;
                    while (!e.getStackTrace()[frames].getMethodName().equals("main")) {
                        frames++;
                    }
                    System.out.println(e + " " + frames + " " + e.getCause() + " " + e.getSuppressed().length + " " + (e == last));
                    e.addSuppressed(new Error());
                    e.initCause(new Error());
                    e.setStackTrace(new StackTraceElement[0]);
                    last = e;
                    System.gc();
                }
            }
        }
    }
}
