import java.io.IOException;
import java.util.*;

/**
 * Makes a failing program smaller while it fails in the same way. An edit replaces a subtree by the simplest text of its
 * kind, or by a subtree of that kind from within it. Edits that break the program are weeded out by compiling it.
 */
final class Shrinker {
    private static final int EDITS_PER_BATCH = 8;

    private record Edit(Tree from, Tree to) {}

    private final Options options;
    private final Failure failure;
    private Program best;

    private Shrinker(Options options, Failure failure) {
        this.options = options;
        this.failure = failure;
        best = failure.program();
    }

    /** Returns null if the program does not fail when it runs alone. */
    static Program shrink(Options options, Failure failure) throws IOException, InterruptedException {
        Shrinker shrinker = new Shrinker(options, failure);
        if (shrinker.failing(List.of(List.of())).isEmpty()) return null;
        for (boolean statementsOnly : List.of(true, false))
            while (shrinker.sweep(statementsOnly)) {}
        return shrinker.best;
    }

    /** Tries each edit once, those that remove the most first. Returns whether any held. */
    private boolean sweep(boolean statementsOnly) throws IOException, InterruptedException {
        Program before = best;
        List<Edit> edits = new ArrayList<>();
        for (Tree tree : best.tree().subtrees(best.replacements())) {
            String simplest = best.language().grammar.simplest(tree.kind);
            if (simplest == null || statementsOnly && !simplest.isEmpty()) continue;
            edits.add(new Edit(tree, Tree.text(simplest)));
            for (Tree child : tree.children) addInnerEdits(tree, child.current(best.replacements()), edits);
        }
        edits.sort(Comparator.comparingInt(edit -> edit.to.length() - edit.from.length()));
        while (true) {
            Set<Tree> alive = best.tree().subtrees(best.replacements());
            int length = best.text().length();
            edits.removeIf(edit -> !alive.contains(edit.from) || edited(best.name(), List.of(edit)).text().length() >= length);
            if (edits.isEmpty()) return best != before;
            List<Edit> next = edits.subList(0, Math.min(EDITS_PER_BATCH, edits.size()));
            applyThoseThatHold(next);
            next.clear();
        }
    }

    private void addInnerEdits(Tree outer, Tree inner, List<Edit> edits) {
        if (outer.kind.equals(inner.kind) || outer.kind.equals("statement") && "block".equals(inner.kind))
            edits.add(new Edit(outer, inner));
        else
            for (Tree child : inner.children) addInnerEdits(outer, child.current(best.replacements()), edits);
    }

    /** Edits that hold one by one mostly hold together; if not, only the first is made. */
    private void applyThoseThatHold(List<Edit> edits) throws IOException, InterruptedException {
        List<Edit> held = failing(edits.stream().map(List::of).toList()).stream().map(List::getFirst).toList();
        if (held.size() > 1 && failing(List.of(held)).isEmpty()) held = held.subList(0, 1);
        if (!held.isEmpty()) best = edited(best.name(), held);
    }

    private Program edited(String name, List<Edit> edits) {
        Map<Tree, Tree> replacements = new HashMap<>(best.replacements());
        for (Edit edit : edits) replacements.putIfAbsent(edit.from, edit.to);
        return new Program(name, best.language(), best.tree(), replacements);
    }

    /** The sets of edits after which the program still fails. */
    private List<List<Edit>> failing(List<List<Edit>> trials) throws IOException, InterruptedException {
        List<Program> programs = new ArrayList<>();
        for (List<Edit> trial : trials) programs.add(edited(best.name() + "_" + programs.size(), trial));
        List<List<Edit>> failing = new ArrayList<>();
        try (Batch batch = new Batch(options, programs)) {
            Map<String, Outcome> expected = batch.run(Mode.HOTSPOT, programs);
            for (int i = 0; i < programs.size(); i++) {
                Program program = programs.get(i);
                Outcome reference = expected.get(program.name());
                if (reference == null || !reference.isClean()) continue;
                // In a process of its own, or it might fail only by the profiles that other trials leave in the JDK.
                Outcome outcome = batch.run(failure.mode(), List.of(program)).get(program.name());
                if (failure.fault().equals(outcome.fault(reference))) failing.add(trials.get(i));
            }
        }
        return failing;
    }
}
