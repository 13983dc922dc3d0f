/** StackOverflowError can be caught, has a trace, releases locks, and follows a thread's own stack size. */
public class StackOverflow {
    static final Object LOCK = new Object();
    static final ScopedValue<String> SCOPE = ScopedValue.newInstance();
    static int depth;

    static void plain() { depth++; plain(); }
    static void locking() { synchronized (LOCK) { locking(); } }
    static void throwing() {
        try { Object o = null; o.hashCode(); } catch (NullPointerException e) { throwing(); }
    }
    static void reflecting() throws Throwable {
        try {
            StackOverflow.class.getDeclaredMethod("reflecting").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static int depthWithStack(long bytes) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> {
            try { plain(); } catch (StackOverflowError e) { }
        }, "deep", bytes);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 3; i++) {
            try {
                plain();
            } catch (StackOverflowError e) {
                StackTraceElement[] trace = e.getStackTrace();
                System.out.println(e + " " + trace.length + " " + trace[0].getMethodName());
            }
        }
        try { locking(); } catch (StackOverflowError e) { System.out.println("holds lock " + Thread.holdsLock(LOCK)); }
        try { throwing(); } catch (StackOverflowError e) { System.out.println("while throwing"); }
        try { reflecting(); } catch (StackOverflowError e) { System.out.println("while reflecting"); }
        ScopedValue.where(SCOPE, "bound").run(() -> {
            try { plain(); } catch (StackOverflowError e) { System.out.println(SCOPE.get()); }
        });
        System.out.println("still bound " + SCOPE.isBound());
        System.out.println("larger is deeper " + (depthWithStack(16 << 20) > 4 * depthWithStack(256 << 10)));
    }
}
