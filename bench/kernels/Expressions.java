// Polymorphism: a tree interpreter with seven kinds of node.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Expressions implements LongSupplier {
    abstract static class Node {
        abstract long evaluate(long[] variables);
    }

    static final class Literal extends Node {
        private final long value;

        Literal(long value) { this.value = value; }

        @Override
        long evaluate(long[] variables) { return value; }
    }

    static final class Variable extends Node {
        private final int index;

        Variable(int index) { this.index = index; }

        @Override
        long evaluate(long[] variables) { return variables[index]; }
    }

    abstract static class Binary extends Node {
        Node left;
        Node right;
    }

    static final class Add extends Binary {
        @Override
        long evaluate(long[] variables) { return left.evaluate(variables) + right.evaluate(variables); }
    }

    static final class Subtract extends Binary {
        @Override
        long evaluate(long[] variables) { return left.evaluate(variables) - right.evaluate(variables); }
    }

    static final class Multiply extends Binary {
        @Override
        long evaluate(long[] variables) { return left.evaluate(variables) * right.evaluate(variables); }
    }

    static final class Maximum extends Binary {
        @Override
        long evaluate(long[] variables) { return Math.max(left.evaluate(variables), right.evaluate(variables)); }
    }

    static final class IfPositive extends Binary {
        Node test;

        @Override
        long evaluate(long[] variables) {
            return test.evaluate(variables) > 0 ? left.evaluate(variables) : right.evaluate(variables);
        }
    }

    private static final int VARIABLES = 4;
    private final Random random = new Random(3);
    private final Node[] formulas = new Node[12];

    public Expressions() {
        for (int i = 0; i < formulas.length; i++) {
            formulas[i] = grow(6);
        }
    }

    private Node grow(int depth) {
        if (depth == 0 || depth < 4 && random.nextInt(5) == 0) {
            return random.nextBoolean() ? new Literal(random.nextInt(19) - 9) : new Variable(random.nextInt(VARIABLES));
        }
        Binary node = switch (random.nextInt(8)) {
            case 0, 1, 2 -> new Add();
            case 3 -> new Subtract();
            case 4, 5 -> new Multiply();
            case 6 -> new Maximum();
            default -> new IfPositive();
        };
        if (node instanceof IfPositive choice) {
            choice.test = grow(Math.min(depth - 1, 2));
        }
        node.left = grow(depth - 1);
        node.right = grow(depth - 1);
        return node;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        long[] variables = new long[VARIABLES];
        for (int row = 0; row < 5000; row++) {
            variables[row % VARIABLES] = row / 50 - 40;
            for (Node formula : formulas) {
                sum = sum * 31 + formula.evaluate(variables);
            }
        }
        return sum;
    }
}
