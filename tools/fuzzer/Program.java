import java.util.*;

/** `name` is that of the main class, and starts with "Seed". */
record Program(String name, Language language, Tree tree, Map<Tree, Tree> replacements) {
    private static final int SEEDS_PER_BYTECODE_PROGRAM = 6;

    /** With a theme, the program is in the language that has it. */
    static Program of(long seed, List<String> themes) {
        boolean isBytecode = themes.isEmpty() ? seed % SEEDS_PER_BYTECODE_PROGRAM == 0
                                              : Language.BYTECODE.grammar.themes.containsAll(themes);
        Language language = isBytecode ? Language.BYTECODE : Language.JAVA;
        return new Program("Seed" + seed, language, Generator.generate(language.grammar, seed, themes), Map.of());
    }

    Program named(String other) {
        return new Program(other, language, tree, replacements);
    }

    /** Simplifies one expression at random; null if none can be. */
    Program withOneEdit(Random random) {
        List<Tree> pieces = new ArrayList<>(tree.subtrees(replacements));
        Collections.shuffle(pieces, random);
        for (Tree piece : pieces) {
            String simplest = language.grammar.simplest(piece.kind);
            if (simplest == null || simplest.isEmpty()) continue;
            Program edited = new Program(name, language, tree, Map.of(piece, Tree.text(simplest)));
            if (!edited.text().equals(text())) return edited;
        }
        return null;
    }

    String text() {
        return tree.layOut(replacements).replace("SeedClass", name);
    }
}
