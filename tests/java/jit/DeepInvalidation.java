// Code is invalidated under many of its own frames, interpreted ones between them; each frame sees the new class on its way out,
// by return or by exception.
public class DeepInvalidation {
    public static class Unit { int value() { return 1; } }
    public static class Tens extends Unit { int value() { return 10; } }
    public static class Base { int value() { return 2; } }
    public static class Hundreds extends Base { int value() { return 200; } }

    static Unit unit = new Unit();
    static Base base = new Base();
    static Runnable atBottom = () -> {};

    @SuppressWarnings("unchecked")
    static <T> T load(String name) {
        try { return (T) Class.forName("DeepInvalidation$" + name).getConstructor().newInstance(); } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    static int returning(int depth) throws Exception {
        int before = unit.value();
        if (depth == 0) atBottom.run();
        int below = depth == 0 ? 0 : depth % 7 == 0 ? (int) DeepInvalidation.class.getDeclaredMethod("returning", int.class).invoke(null, depth - 1) : returning(depth - 1);
        return below + before + unit.value();
    }

    static int seen;

    static synchronized void throwing(int depth, RuntimeException signal) {
        try {
            if (depth == 0) {
                atBottom.run();
                throw signal;
            }
            throwing(depth - 1, signal);
        } finally {
            seen += base.value();
        }
    }

    static int unwind(int depth, RuntimeException signal) {
        seen = 0;
        try { throwing(depth, signal); } catch (RuntimeException e) { return e == signal ? seen : -1; }
        return -2;
    }

    public static void main(String[] args) throws Exception {
        RuntimeException signal = new IllegalStateException();
        Runnable[] harmless = {() -> {}, () -> seen += 0, () -> seen *= 1};
        long sum = 0;
        for (int i = 0; i < 6000; i++) {
            atBottom = harmless[i % 3];
            sum += returning(15) + unwind(10, signal);
        }
        System.out.println(sum);
        atBottom = () -> { unit = load("Tens"); System.out.println(new Throwable().getStackTrace()[2].getMethodName()); System.gc(); };
        System.out.println(returning(100));
        atBottom = () -> { base = load("Hundreds"); System.out.println(new Throwable().getStackTrace().length); };
        System.out.println(unwind(100, signal) + " " + Thread.holdsLock(DeepInvalidation.class));
    }
}
