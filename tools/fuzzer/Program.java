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

    String text() {
        return tree.layOut(replacements).replace("SeedClass", name);
    }
}
