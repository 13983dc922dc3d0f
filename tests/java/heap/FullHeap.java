// flags: -Xmx16m -Xbatch -XX:CompileCommand=quiet -XX:CompileOnly=FullHeap*::*
// An allocation that escape analysis has moved fails. The handler in the same compiled method still gets the error.
public class FullHeap {
    static final class Link {
        Link next;
        long a, b, c, d;

        Link(Link next, long a) {
            this.next = next;
            this.a = a;
        }
    }

    static Link head;
    static int count;

    static void add(Link link) {
        if ((++count & 1) == 0) link.b = count;
        head = link;
    }

    /** A stale word on the stack could keep a whole list. */
    static void takeApart() {
        while (head != null) {
            Link link = head;
            head = link.next;
            link.next = null;
        }
    }

    static boolean fill(int n) {
        try {
            for (int i = 0; i < n; i++) add(new Link(head, i));
            return false;
        } catch (OutOfMemoryError e) {
            return true;
        } finally {
            takeApart();
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) System.out.println("caught: " + fill(Integer.MAX_VALUE));
    }
}
