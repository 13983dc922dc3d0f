// Allocation: short-lived binary trees, and a persistent search tree that copies its paths.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Trees implements LongSupplier {
    record Tree(Tree left, int key, Tree right) {}

    private final int[] keys = new Random(10).ints(10_000).toArray();

    private static Tree complete(int depth) {
        return depth == 0 ? new Tree(null, 0, null) : new Tree(complete(depth - 1), depth, complete(depth - 1));
    }

    private static Tree insert(Tree tree, int key) {
        if (tree == null) {
            return new Tree(null, key, null);
        }
        if (key < tree.key()) {
            return new Tree(insert(tree.left(), key), tree.key(), tree.right());
        }
        return new Tree(tree.left(), tree.key(), insert(tree.right(), key));
    }

    private static long sum(Tree tree) {
        return tree == null ? 0 : sum(tree.left()) + tree.key() + sum(tree.right());
    }

    @Override
    public long getAsLong() {
        Tree longLived = complete(15);
        long total = 0;
        for (int depth = 4; depth <= 14; depth += 5) {
            for (int i = 0; i < 1 << (18 - depth); i++) {
                total += sum(complete(depth));
            }
        }
        Tree set = null;
        for (int key : keys) {
            set = insert(set, key);
        }
        return total + sum(set) + sum(longLived);
    }
}
