package kiln;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A method's IR as it went to the backend. Each assertion returns this, or throws an {@link AssertionError} that lists
 * the offending nodes.
 */
public final class FinalIr {
    private static final List<String> OPERATIONS = List.of(WhiteBox.operations0().split(" "));
    private static final Set<String> CALLS =
        Set.of("call", "call_virtual", "call_indirect", "call_runtime", "call_leaf", "compute", "scan", "fill");
    private static final int MOST_LISTED = 40;

    /** One line of the IR's text. {@code type} is i32, i64, f32, f64, ref or void. */
    public record Node(String block, String operation, String type, String text) {
        /** The runtime's helpers that return a reference all allocate it. */
        public boolean isAllocation() {
            return operation.equals("new") || operation.equals("new_array")
                || (operation.equals("call_runtime") && type.equals("ref"));
        }

        public boolean isCall() {
            return CALLS.contains(operation);
        }

        @Override
        public String toString() {
            return block + ": " + text;
        }
    }

    private final String text;
    private final String title;
    private final List<Node> nodes = new ArrayList<>();

    FinalIr(String text, String title) {
        this.text = text;
        this.title = title;
        String block = null;
        for (String line : text.split("\n")) {
            if (!line.startsWith(" ")) {
                block = line.split(":")[0];
                continue;
            }
            String[] words = line.strip().split(" ");
            String[] head = words[words[0].startsWith("%") ? 2 : 0].split("\\.");
            nodes.add(new Node(block, head[0], head.length > 1 ? head[1] : "void", line.strip()));
        }
    }

    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    /** The nodes with any of these operations, such as "guard" or "load_field". */
    public List<Node> nodes(String... operations) {
        return nodes.stream().filter(hasOperation(operations)).toList();
    }

    public FinalIr assertNoAllocation() {
        return assertNone("allocation", Node::isAllocation);
    }

    public FinalIr assertNoCall() {
        return assertNone("call", Node::isCall);
    }

    public FinalIr assertNone(String... operations) {
        return assertNone(String.join(" or ", operations), hasOperation(operations));
    }

    /** {@code what} names such a node in the message. */
    public FinalIr assertNone(String what, Predicate<Node> test) {
        return expect(0, "no " + what, test);
    }

    public FinalIr assertCount(String operation, int count) {
        return expect(count, count + " of " + operation, hasOperation(operation));
    }

    /** The whole graph, as {@code -XX:PrintIR} prints it. */
    @Override
    public String toString() {
        return text;
    }

    // A misspelt operation would make an assertion hold for ever.
    private static Predicate<Node> hasOperation(String... operations) {
        if (operations.length == 0)
            throw new IllegalArgumentException("name at least one operation");
        for (String operation : operations)
            if (!OPERATIONS.contains(operation))
                throw new IllegalArgumentException("the IR has no operation '" + operation + "', only " + OPERATIONS);
        List<String> wanted = List.of(operations);
        return node -> wanted.contains(node.operation());
    }

    private FinalIr expect(int count, String expectation, Predicate<Node> test) {
        requireSubstance();
        List<Node> found = nodes.stream().filter(test).toList();
        if (found.size() != count)
            throw failure("expected " + expectation + " in " + title + ", but found " + found.size(), found);
        return this;
    }

    // So would code that was compiled before it had run, and does nothing but leave.
    private void requireSubstance() {
        List<Node> exits = nodes("deoptimize").stream().filter(n -> n.text().contains(" reason=unresolved")).toList();
        boolean loops = nodes.stream().anyMatch(FinalIr::jumpsBack);
        if (!exits.isEmpty() && !loops && nodes("return", "throw").isEmpty())
            throw failure(title + " was compiled before it had run, so its code only leaves for the interpreter", exits);
    }

    private static boolean jumpsBack(Node node) {
        return node.operation().equals("goto")
            && Integer.parseInt(node.text().split("[b ]+")[2]) <= Integer.parseInt(node.block().substring(1));
    }

    private static AssertionError failure(String headline, List<Node> offenders) {
        StringBuilder message = new StringBuilder(headline).append(offenders.isEmpty() ? "" : ":");
        offenders.stream().limit(MOST_LISTED).forEach(node -> message.append("\n  ").append(node));
        if (offenders.size() > MOST_LISTED)
            message.append("\n  and ").append(offenders.size() - MOST_LISTED).append(" more");
        return new AssertionError(message.toString());
    }
}
