import java.nio.file.Path;
import java.util.*;
import java.util.stream.Stream;

/** The command line. */
final class Options {
    static final Path SOURCES = Path.of(System.getProperty("fuzz.sources"));
    static final Path BUILD = Path.of(System.getProperty("fuzz.build"));
    static final Path HARNESS = BUILD.resolve("fuzzer/harness");
    static final String USAGE = """
        Usage: tools/fuzz [OPTION...] [-VM_FLAG...]
          --seeds FIRST[-LAST]  the programs to run (1-200)
          --modes MODE,...      of xint, tier2, tier3, tier4, stress, tiered and background (the first five)
          --cache KIND          off; warm: run twice over one disk cache; foreign: after other programs of the same
                                names (off). The default modes are then xint, tier3, tier4 and background
          --themes THEME,...    make every program use these files of rules
          --jobs N              batches of seeds that run at a time (the number of processors)
          --kiln COMMAND        the VM under test, split at spaces (kiln in the build folder)
          --timeout SECONDS     after which a program counts as hung (30)
          --shrink N            shrink the first N failures (3)
          --out FOLDER          where failing programs go (fuzz-failures in the build folder)
          --progress            print a line after each batch; the default on a terminal
          --print               print the programs and run nothing
        Any other option goes to kiln in every mode.""";

    long firstSeed = 1, lastSeed = 200;
    List<Mode> modes;
    Cache cache = Cache.OFF;
    List<String> themes = List.of(), kiln = List.of(BUILD.resolve("kiln").toString());
    final List<String> flags = new ArrayList<>();
    int jobs = Runtime.getRuntime().availableProcessors(), timeoutSeconds = 30, shrinkCount = 3;
    Path out = BUILD.resolve("fuzz-failures");
    boolean showsProgress = System.console() != null && System.console().isTerminal(), onlyPrints, wantsHelp;

    /** Throws IllegalArgumentException with a message for the user. */
    Options(String[] arguments) {
        for (Deque<String> rest = new ArrayDeque<>(List.of(arguments)); !rest.isEmpty();) {
            String option = rest.remove();
            switch (option) {
                case "--help" -> wantsHelp = true;
                case "--progress" -> showsProgress = true;
                case "--print" -> onlyPrints = true;
                default -> {
                    if (option.matches("-[^-].*")) flags.add(option);
                    else set(option, Objects.requireNonNullElse(rest.poll(), ""));
                }
            }
        }
        if (modes == null) modes = cache == Cache.OFF ? Mode.DEFAULT : Mode.DEFAULT_WITH_CACHE;
    }

    private void set(String option, String value) {
        switch (option) {
            case "--seeds" -> {
                String[] ends = value.split("-", 2);
                firstSeed = number(option, ends[0], 0);
                lastSeed = number(option, ends[ends.length - 1], firstSeed);
            }
            case "--modes" -> modes = Stream.of(value.split(",")).map(Options::mode).toList();
            case "--themes" -> {
                themes = List.of(value.split(","));
                if (Stream.of(Language.values()).noneMatch(language -> language.grammar.themes.containsAll(themes)))
                    throw new IllegalArgumentException("the themes are " + Language.JAVA.grammar.themes + " or " + Language.BYTECODE.grammar.themes);
            }
            case "--cache" -> cache = Stream.of(Cache.values()).filter(kind -> kind.toString().equals(value)).findAny()
                .orElseThrow(() -> new IllegalArgumentException("--cache takes off, warm or foreign, not '" + value + "'"));
            case "--jobs" -> jobs = number(option, value, 1);
            case "--kiln" -> kiln = List.of(value.strip().split(" +"));
            case "--timeout" -> timeoutSeconds = number(option, value, 1);
            case "--shrink" -> shrinkCount = number(option, value, 0);
            case "--out" -> out = Path.of(value).toAbsolutePath();
            default -> throw new IllegalArgumentException("unknown option " + option);
        }
    }

    private static int number(String option, String text, long least) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least)
            throw new IllegalArgumentException(option + " needs a number of at least " + least + ", not '" + text + "'");
        return Integer.parseInt(text);
    }

    private static Mode mode(String name) {
        return Stream.of(Mode.values()).filter(mode -> mode != Mode.HOTSPOT && mode.toString().equals(name)).findAny()
            .orElseThrow(() -> new IllegalArgumentException("unknown mode '" + name + "'"));
    }
}
