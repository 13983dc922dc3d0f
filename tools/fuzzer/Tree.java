import java.util.*;

/** A piece of a program's text, as one rule of the grammar made it. A subtree may occur more than once. */
final class Tree {
    /** What the grammar calls this piece, or null for plain text. */
    final String kind;
    final String text;
    final List<Tree> children;

    Tree(String kind, String text, List<Tree> children) {
        this.kind = kind;
        this.text = text;
        this.children = children;
    }

    static Tree text(String text) {
        return new Tree(null, text, List.of());
    }

    int length() {
        int length = text.length();
        for (Tree child : children) length += child.length();
        return length;
    }

    /** The program, indented, with a statement on each line. */
    String layOut(Map<Tree, Tree> replacements) {
        StringBuilder flat = new StringBuilder(), lines = new StringBuilder();
        append(flat, replacements);
        int start = 0, indent = 0, parentheses = 0;
        for (int i = 0; i < flat.length(); i++) {
            char c = flat.charAt(i);
            parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
            if (parentheses > 0 || c != ';' && c != '{' && c != '}') continue;
            if (c == '}') indent--;
            lines.repeat("    ", indent).append(flat.substring(start, i + 1).strip()).append('\n');
            if (c == '{') indent++;
            start = i + 1;
        }
        return lines.toString();
    }

    private void append(StringBuilder out, Map<Tree, Tree> replacements) {
        Tree tree = current(replacements);
        out.append(tree.text);
        for (Tree child : tree.children) child.append(out, replacements);
    }

    Set<Tree> subtrees(Map<Tree, Tree> replacements) {
        Set<Tree> found = new LinkedHashSet<>();
        for (Deque<Tree> work = new ArrayDeque<>(List.of(this)); !work.isEmpty();) {
            Tree tree = work.pop().current(replacements);
            if (found.add(tree)) work.addAll(tree.children);
        }
        return found;
    }

    Tree current(Map<Tree, Tree> replacements) {
        return replacements.containsKey(this) ? replacements.get(this).current(replacements) : this;
    }
}
