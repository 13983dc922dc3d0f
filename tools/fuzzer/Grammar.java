import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;

/** The rules of one language, read from a folder with a file for each theme. docs/fuzzer.md gives the notation. */
final class Grammar {
    static final String CORE = "core";

    sealed interface Part {}
    record Text(String text) implements Part {}
    record Choice(List<String> words) implements Part {}
    /** `mark` is one of "", "=", "?", "~" and "*". */
    record Hole(String mark, String kind) implements Part {}
    record Binding(int number, Part part) implements Part {}
    record Repeat(int number) implements Part {}
    /** `kind` is null unless the name is being declared. */
    record Name(String stem, String kind, boolean isExported) implements Part {}

    record Rule(String theme, double weight, List<Part> parts, List<Hole> holes) {}

    private static final String KIND = "[A-Za-z]\\w*(?:\\[])?";
    private static final Pattern SET = Pattern.compile("set ([A-Z]) = (.*)");
    private static final Pattern SIMPLEST = Pattern.compile("simplest (" + KIND + "): ?(.*)");
    private static final Pattern RULE = Pattern.compile("(" + KIND + ")(?: ([\\d.]+))?: ?(.*)");
    private static final Pattern SET_USE = Pattern.compile("%([A-Za-z])");
    private static final Pattern PART = Pattern.compile(
        "\\$(?:(?<bound>\\d)=)?(?:\\((?<words>[^)]*)\\)|(?<mark>[=?~*]?)(?<hole>" + KIND + "))|\\$(?<repeat>\\d)"
        + "|@(?<stem>[a-z]\\w*)(?:(?<scope>[:^])(?<declared>" + KIND + "))?|[{};]|[^$@{};]+");

    final List<String> themes = new ArrayList<>();
    private final Map<String, List<Rule>> rules = new HashMap<>();
    private final Map<String, String> simplest = new HashMap<>();
    private final Map<String, String[]> sets = new HashMap<>();
    private final Set<String> expressionHolders = new HashSet<>();

    Grammar(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            files.map(file -> file.getFileName().toString().replace(".rules", "")).sorted().forEach(themes::add);
        }
        themes.remove(CORE);
        read(folder, CORE);
        for (String theme : themes) read(folder, theme);
        findExpressionHolders();
    }

    List<Rule> rules(String kind) {
        return rules.getOrDefault(kind, List.of());
    }

    /** The text that may stand for any piece of this kind, or null. */
    String simplest(String kind) {
        return simplest.get(kind);
    }

    boolean isExpression(String kind) {
        return !simplest.getOrDefault(kind, "").isEmpty();
    }

    boolean mayHoldExpression(Hole hole) {
        return hole.mark().isEmpty() && expressionHolders.contains(hole.kind());
    }

    private void findExpressionHolders() {
        for (boolean hasGrown = true; hasGrown;) {
            hasGrown = false;
            for (String kind : rules.keySet())
                if (isExpression(kind) || rules(kind).stream().anyMatch(rule -> rule.holes().stream().anyMatch(this::mayHoldExpression)))
                    hasGrown |= expressionHolders.add(kind);
        }
    }

    private void read(Path folder, String theme) throws IOException {
        for (String line : Files.readString(folder.resolve(theme + ".rules")).replaceAll("\n +", " ").split("\n")) {
            if (line.isEmpty() || line.startsWith("#")) continue;
            Matcher set = SET.matcher(line);
            if (set.matches()) {
                sets.put(set.group(1), set.group(2).split(" "));
                continue;
            }
            List<String> instances = instances(line);
            // Instances of one kind share the rule's weight.
            Map<String, Long> shares = instances.stream().collect(Collectors.groupingBy(Grammar::head, Collectors.counting()));
            for (String instance : instances) define(theme, instance, shares.get(head(instance)));
        }
    }

    private static String head(String line) {
        return line.substring(0, line.indexOf(':') + 1);
    }

    private List<String> instances(String line) {
        Matcher use = SET_USE.matcher(line);
        if (!use.find()) return List.of(line);
        String name = use.group(1).toUpperCase();
        List<String> lines = new ArrayList<>();
        for (String member : sets.get(name)) {
            String[] halves = member.split("/");
            lines.addAll(instances(line.replace("%" + name, halves[0]).replace("%" + name.toLowerCase(), halves[halves.length - 1])));
        }
        return lines;
    }

    private void define(String theme, String line, long sharers) {
        Matcher simple = SIMPLEST.matcher(line), rule = RULE.matcher(line);
        if (simple.matches()) {
            simplest.put(simple.group(1), simple.group(2));
            return;
        }
        if (!rule.matches()) throw new IllegalArgumentException(theme + ".rules: not a rule: " + line);
        List<Part> parts = new ArrayList<>();
        List<Hole> holes = new ArrayList<>();
        for (Matcher match = PART.matcher(rule.group(3)); match.find();) {
            Part part = part(match);
            if (part instanceof Hole hole) holes.add(hole);
            parts.add(match.group("bound") == null ? part : new Binding(Integer.parseInt(match.group("bound")), part));
        }
        double weight = rule.group(2) == null ? 1 : Double.parseDouble(rule.group(2));
        rules.computeIfAbsent(rule.group(1), _ -> new ArrayList<>()).add(new Rule(theme, weight / sharers, parts, holes));
    }

    private static Part part(Matcher match) {
        if (match.group("words") != null) return new Choice(List.of(match.group("words").split(" ")));
        if (match.group("hole") != null) return new Hole(match.group("mark"), match.group("hole"));
        if (match.group("repeat") != null) return new Repeat(Integer.parseInt(match.group("repeat")));
        if (match.group("stem") != null) return new Name(match.group("stem"), match.group("declared"), "^".equals(match.group("scope")));
        return new Text(match.group());
    }
}
