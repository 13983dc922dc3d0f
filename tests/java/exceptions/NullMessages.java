import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Helpful NullPointerException messages, compiled without local variable names. */
public class NullMessages {
    static class Node {
        Node next;
        Node[] children;
        int value;
        long wide;

        Node self() { return this; }
        Node none(String s, Object[] o, StringBuilder b, List<String> l, long j, int[][] m) { return null; }
        void touchNext() { next.value++; }
        void second(long skipped, Node n) { n.wide = skipped; }
    }

    static Node nobody;
    static Node[][][][][][] deep = new Node[1][1][1][1][1][1];
    static int[] indices = {0, 1};
    static long[] longs;
    static float[] floats;
    static double[] doubles;
    static byte[] bytes;
    static boolean[] booleans;
    static char[] chars;
    static short[] shorts;
    static Object[] objects;
    static RuntimeException noException;
    static Integer boxed;

    static int zero() { return 0; }
    static Node nothing() { return null; }
    static void first(Node n) { n.value = 1; }
    static void third(double d, int i, int[] a) { a[i] = 1; }
    static void reassigned(Node n) { n = n.next; n.value = 1; }
    static void reassignedInBranch(Node n, boolean b) { if (b) n = null; n.value = 1; }
    static void reassignedInFirstBranch(Node n, boolean b) { if (b) n = null; else zero(); n.value = 1; }
    static void reassignedLater(Node n) { while (true) { n.value = 1; n = n.next; } }
    static void incremented(Node[] a, int i) { i++; a[i].value = 1; }
    static void either(Node a, Node b, boolean c) { (c ? a : b).value = 1; }
    static void eitherField(Node a, Node b, boolean c) { (c ? a : b).next.value = 1; }
    static void inHandler(Node n) {
        n = null;
        try { throw new Error(); } catch (Error e) { n.value = 1; }
    }
    static void inSwitch(int k) {
        Node a = null, b = null;
        switch (k) { case 1 -> a.value = 1; case 1000 -> b.value = 2; default -> { } }
    }

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        show(() -> longs[0]++);
        show(() -> longs[0] = 1);
        show(() -> floats[0]++);
        show(() -> doubles[0] = 1);
        show(() -> bytes[0]++);
        show(() -> booleans[0] = true);
        show(() -> chars[0]++);
        show(() -> shorts[0] = 1);
        show(() -> objects[0].hashCode());
        show(() -> objects[0] = "");
        show(() -> System.out.println(objects.length));
        show(() -> longs.clone());
        show(() -> objects.clone());
        show(() -> { throw noException; });
        show(() -> { synchronized (nobody) { zero(); } });
        show(() -> System.out.println(boxed + 1));

        show(() -> nobody.wide += 2);
        show(() -> nobody.none("", null, null, null, 1, null));
        show(() -> nothing().self());
        show(() -> new Node().none("", null, null, null, 1, null).value++);
        show(() -> new Node().self().next.value++);
        show(() -> new Node().next.value++);
        show(() -> ((Node) null).value++);
        show(() -> { Object o = null; ((String) o).length(); });
        show(() -> { StringBuilder b = null; b.append(""); });
        show(() -> { List<String> l = null; l.add(0, ""); });
        show(() -> { Node n = new Node(); n.next = n; n.next.next.next.next.next.children[0] = n; });
        show(() -> deep[0][0][0][0][0][0].value++);
        show(() -> { Node[] a = new Node[400]; a[100].value++; });
        show(() -> { Node[] a = new Node[400]; a[300].value++; });
        show(() -> { Node[] a = new Node[2]; a[indices[indices[1]]].value++; });
        show(() -> { Node[] a = new Node[2]; a[zero()].value++; });
        show(() -> { Node[] a = new Node[2]; a[zero() + 1].value++; });
        show(() -> (new Node[1])[0].value++);
        show(() -> { Node a, b; (a = b = nobody).value++; });

        show(() -> new Node().touchNext());
        show(() -> new Node().second(1, null));
        show(() -> first(null));
        show(() -> third(1, 0, null));
        show(() -> reassigned(new Node()));
        show(() -> reassignedInBranch(null, false));
        show(() -> reassignedInFirstBranch(null, true));
        show(() -> reassignedLater(new Node()));
        show(() -> incremented(new Node[2], 0));
        show(() -> either(null, null, true));
        show(() -> eitherField(new Node(), null, true));
        show(() -> inHandler(null));
        show(() -> inSwitch(1000));

        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("given"); });
        show(() -> Objects.requireNonNull(null));
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        Function<String, Integer> inHiddenFrame = String::length;
        show(() -> inHiddenFrame.apply(null));
    }
}
