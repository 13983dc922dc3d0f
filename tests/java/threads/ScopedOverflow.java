// A binding ends with its scope even when the stack overflows in the code that makes or removes it.
public class ScopedOverflow {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static int wrong, checked;

    static void bindDeeper(int depth) {
        try {
            ScopedValue.where(DEPTH, depth + 1).run(() -> { DEPTH.get(); bindDeeper(depth + 1); });
        } catch (StackOverflowError expected) {
        }
        if (DEPTH.get() != depth) wrong++;
        checked++;
    }

    static void pad(int frames) {
        if (frames > 0) pad(frames - 1);
        else ScopedValue.where(DEPTH, 0).run(() -> bindDeeper(0));
    }

    static void overflowAtManyOffsets() {
        for (int frames = 0; frames < 150; frames++) pad(frames);
        System.out.println(wrong + " wrong, checked " + (checked > 0) + ", bound " + DEPTH.isBound());
    }

    public static void main(String[] args) throws Exception {
        ScopedValue.where(DEPTH, 0).run(() -> DEPTH.get());
        Thread small = new Thread(null, ScopedOverflow::overflowAtManyOffsets, "small", 256 << 10);
        small.start();
        small.join();
    }
}
