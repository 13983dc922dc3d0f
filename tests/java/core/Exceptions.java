// Handler selection, finally, try-with-resources, VM exception messages, and exit code 1 for an uncaught exception.
// exit: 1
public class Exceptions {
    static class Node { Node next; int value; int[] data; }
    record Resource(String name) implements AutoCloseable {
        public void close() { System.out.println("close " + name); throw new IllegalStateException(name); }
    }
    static Node root = new Node();

    static int finallyOverrides() { try { throw new Error(); } finally { return 2; } }
    static int finallyKeepsValue() { int x = 1; try { return x; } finally { x = 9; } }
    static String loop() {
        String log = "";
        outer:
        for (int i = 0; i < 4; i++) {
            try {
                try {
                    if (i == 0) continue;
                    if (i == 1) throw new ArrayStoreException();
                    if (i == 2) throw new AssertionError();
                    break outer;
                } catch (ClassCastException | ArrayStoreException e) { log += "c"; } finally { log += "f" + i; }
            } catch (Error e) { log += "E"; } finally { log += "F "; }
        }
        return log;
    }
    static void descend(int n) {
        if (n == 0) throw new UnsupportedOperationException("bottom");
        descend(n - 1);
    }
    static void fault(int which) {
        switch (which) {
            case 0 -> root.next.value++;
            case 1 -> root.data[0] = 1;
            case 2 -> root.value = root.data.length;
            case 3 -> root.next.toString();
            case 4 -> { RuntimeException none = null; throw none; }
            case 5 -> { synchronized (root.next) { root.value = 1; } }
            case 6 -> { Integer[] boxes = {null}; root.value = boxes[0]; }
            case 7 -> { Object o = "text"; root.value = (Integer) o; }
            case 8 -> root.next = new Node();
            default -> root.next.next.next = root;
        }
    }

    public static void main(String[] args) {
        System.out.println(finallyOverrides() + " " + finallyKeepsValue() + " " + loop());
        try (Resource a = new Resource("a"); Resource none = null; Resource b = new Resource("b")) {
            throw new java.io.IOException("body", new Error("root"));
        } catch (java.io.IOException e) {
            System.out.println(e + " " + e.getCause() + " " + java.util.Arrays.toString(e.getSuppressed()));
        }
        try { descend(3); } catch (RuntimeException e) { for (StackTraceElement f : e.getStackTrace()) System.out.println(f); }
        for (int i = 0; i < 10; i++) {
            try { fault(i); } catch (RuntimeException e) { System.out.println(e.getStackTrace()[0].getLineNumber() + " " + e); }
        }
        System.out.println(new NullPointerException().getMessage());
        try { descend(0); } finally { System.out.println("leaving main abruptly"); }
    }
}
