// A recursion that fits in the interpreter's stack fits in every tier, however large that tier's frames are.
import java.util.*;

public class DeepRecursion {
    record Link(Link next, String name, int[] weights) {}

    static long visit(Link link, Map<String, Integer> counts, StringBuilder path) {
        if (link == null) return path.length();
        long sum = counts.merge(link.name(), 1, Integer::sum);
        for (int weight : link.weights()) sum += weight % 2 == 0 ? weight * 3L : weight / 3 + link.weights()[0];
        switch (link.name().charAt(0)) {
            case 'a' -> path.append(link.name()).append('/');
            case 'b' -> sum += new int[] {1, 2, path.length()}[2];
            default -> sum ^= link.name().hashCode() + link.weights().length;
        }
        return sum + visit(link.next(), counts, path) * 31 + path.length();
    }

    static Link chain(int length) {
        Link link = null;
        for (int i = 0; i < length; i++) link = new Link(link, "abc".substring(i % 3), new int[] {i, i + 1});
        return link;
    }

    public static void main(String[] args) {
        Link shallow = chain(20), deep = chain(5000);
        for (int warmUp : new int[] {0, 20, 150, 2000}) {
            for (int i = 0; i < warmUp; i++) visit(shallow, new HashMap<>(), new StringBuilder());
            System.out.println(visit(deep, new HashMap<>(), new StringBuilder()));
        }
    }
}
