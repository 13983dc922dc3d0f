import java.util.*;
import java.util.function.Predicate;

/**
 * Expands a grammar into one program. Each program draws on few themes and favours a few of their rules, since features
 * that meet often in a small program find more than all of them spread thin (Groce et al., "Swarm Testing", 2012).
 */
final class Generator {
    /** GCC's time grows with the program. */
    private static final int MOST_CHARACTERS = 2400, MOST_EXPANSIONS = 600;
    private static final double[] FAVOURS = {0.1, 0.3, 1, 1, 1, 6};
    /** By the number of expressions, or of statements, around the hole. */
    private static final double[] CHANCE_OF_LEAF = {0.2, 0.55, 0.85, 1}, CHANCE_OF_NESTING = {1, 0.6, 0.2, 0};
    private static final double CHANCE_OF_VARIABLE = 0.65;

    private static final class TooLarge extends RuntimeException {}

    private record Variable(String name, String kind, int braces) {}

    private final Grammar grammar;
    private final SplittableRandom random;
    private final Set<String> themes = new LinkedHashSet<>(List.of(Grammar.CORE));
    private final Map<Grammar.Rule, Double> weights = new IdentityHashMap<>();
    private final List<Variable> variables = new ArrayList<>();
    private int braces, expressionDepth, statementDepth, names, expansions;

    private Generator(Grammar grammar, SplittableRandom random, List<String> wantedThemes) {
        this.grammar = grammar;
        this.random = random;
        themes.addAll(wantedThemes);
        for (int i = random.nextInt(3) + 1 - wantedThemes.size(); i > 0; i--) themes.add(any(grammar.themes));
    }

    static Tree generate(Grammar grammar, long seed, List<String> wantedThemes) {
        Generator generator = new Generator(grammar, new SplittableRandom(seed), wantedThemes);
        for (int limit = MOST_CHARACTERS;; limit += 20) {
            Tree program = generator.attempt();
            if (program != null && program.length() <= limit) return program;
        }
    }

    private Tree attempt() {
        braces = expressionDepth = statementDepth = names = expansions = 0;
        variables.clear();
        try {
            return expand("program");
        } catch (TooLarge _) {
            weights.clear(); // they may favour a rule that never stops growing
            return null;
        }
    }

    private <T> T any(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private boolean chance(double[] byDepth, int depth) {
        return random.nextDouble() < byDepth[Math.min(depth, byDepth.length - 1)];
    }

    private boolean hasVariable(String kind) {
        for (Variable variable : variables)
            if (variable.kind.equals(kind)) return true;
        return false;
    }

    /** Later declarations are likelier. */
    private Tree variable(String kind) {
        List<Variable> found = variables.stream().filter(variable -> variable.kind.equals(kind)).toList();
        return Tree.text(found.get(Math.max(random.nextInt(found.size()), random.nextInt(found.size()))).name);
    }

    private boolean canFill(Grammar.Hole hole) {
        return switch (hole.mark()) {
            case "=", "?" -> hasVariable(hole.kind());
            case "~" -> !hasVariable(hole.kind());
            case "*" -> true;
            default -> !grammar.rules(hole.kind()).isEmpty() || hasVariable(hole.kind());
        };
    }

    /** Returns null if no rule that is wanted can be used here. */
    private Grammar.Rule choose(String kind, Predicate<Grammar.Rule> isWanted) {
        Grammar.Rule chosen = null;
        double total = 0;
        for (Grammar.Rule rule : grammar.rules(kind)) {
            if (!themes.contains(rule.theme()) || !isWanted.test(rule) || !all(rule, this::canFill)) continue;
            double weight = weights.computeIfAbsent(rule, _ -> rule.weight() * FAVOURS[random.nextInt(FAVOURS.length)]);
            total += weight;
            if (random.nextDouble(total) < weight) chosen = rule;
        }
        return chosen;
    }

    private static boolean all(Grammar.Rule rule, Predicate<Grammar.Hole> test) {
        for (Grammar.Hole hole : rule.holes())
            if (!test.test(hole)) return false;
        return true;
    }

    private Tree expand(String kind) {
        if (++expansions > MOST_EXPANSIONS) throw new TooLarge();
        boolean isExpression = grammar.isExpression(kind), isStatement = kind.equals("statement");
        boolean wantsLeaf = isExpression && chance(CHANCE_OF_LEAF, expressionDepth);
        boolean mayNest = chance(CHANCE_OF_NESTING, statementDepth);
        Predicate<Grammar.Hole> nests = hole -> hole.kind().equals("block") || hole.kind().equals("statement") && !kind.equals("block");
        Grammar.Rule rule = choose(kind, candidate -> all(candidate, hole ->
            (mayNest || !nests.test(hole)) && !(wantsLeaf && grammar.mayHoldExpression(hole))));
        if (hasVariable(kind) && (rule == null || (wantsLeaf || !isExpression) && random.nextDouble() < CHANCE_OF_VARIABLE))
            return new Tree(kind, "", List.of(variable(kind)));
        if (rule == null) rule = choose(kind, _ -> true);
        if (rule == null) throw new IllegalStateException("no rule makes a " + kind + " with the themes " + themes);

        int outerExpressions = expressionDepth, outerStatements = statementDepth;
        expressionDepth = isStatement ? 0 : expressionDepth + (isExpression ? 1 : 0);
        statementDepth += isStatement ? 1 : 0;
        Tree tree = new Expansion().run(kind, rule);
        expressionDepth = outerExpressions;
        statementDepth = outerStatements;
        return tree;
    }

    /** One rule of this kind from each theme that has any. */
    private Tree expandForEachTheme(String kind) {
        List<Tree> trees = new ArrayList<>();
        for (String theme : themes) {
            Grammar.Rule rule = choose(kind, candidate -> candidate.theme().equals(theme));
            if (rule != null) trees.add(new Expansion().run(kind, rule));
        }
        return new Tree(null, "", trees);
    }

    /** For each variable of the innermost braces, a statement that lets its value show in the result. */
    private Tree expandUses() {
        List<Tree> trees = new ArrayList<>();
        for (Variable variable : List.copyOf(variables)) {
            Grammar.Rule rule = variable.braces == braces ? choose("use_" + variable.kind, _ -> true) : null;
            if (rule == null) continue;
            Expansion use = new Expansion();
            use.bound.put(0, Tree.text(variable.name));
            trees.add(use.run("statement", rule));
        }
        return new Tree(null, "", trees);
    }

    /** One use of a rule, with the names and subtrees that it repeats. */
    private final class Expansion {
        final Map<Integer, Tree> bound = new HashMap<>();
        final Map<String, String> freshNames = new HashMap<>();
        final List<Grammar.Name> pending = new ArrayList<>(), exported = new ArrayList<>();

        Tree run(String kind, Grammar.Rule rule) {
            List<Tree> children = new ArrayList<>();
            for (Grammar.Part part : rule.parts()) children.add(fill(part));
            variables.removeIf(variable -> freshNames.containsValue(variable.name));
            declare(exported);
            return new Tree(kind, "", children);
        }

        void declare(List<Grammar.Name> declared) {
            for (Grammar.Name name : declared) variables.add(new Variable(freshNames.get(name.stem()), name.kind(), braces));
            declared.clear();
        }

        Tree fill(Grammar.Part part) {
            return switch (part) {
                case Grammar.Text(String text) -> {
                    braces += text.equals("{") ? 1 : text.equals("}") ? -1 : 0;
                    if (text.equals("}")) variables.removeIf(variable -> variable.braces > braces);
                    if (text.equals("{") || text.equals(";")) declare(pending);
                    yield Tree.text(text);
                }
                case Grammar.Name name -> {
                    if (name.kind() != null) (name.isExported() ? exported : pending).add(name);
                    yield Tree.text(freshNames.computeIfAbsent(name.stem(), stem -> stem + ++names));
                }
                case Grammar.Choice(List<String> words) -> Tree.text(any(words));
                case Grammar.Binding(int number, Grammar.Part inner) -> {
                    bound.put(number, fill(inner));
                    yield bound.get(number);
                }
                case Grammar.Repeat(int number) -> bound.get(number);
                case Grammar.Hole(String mark, String kind) -> switch (mark) {
                    case "?", "~" -> Tree.text("");
                    case "=" -> variable(kind);
                    case "*" -> switch (kind) {
                        case "uses" -> expandUses();
                        case "random" -> Tree.text(Integer.toString(random.nextInt(1 << 30)));
                        default -> expandForEachTheme(kind);
                    };
                    default -> expand(kind);
                };
            };
        }
    }
}
