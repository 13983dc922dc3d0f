import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** A program that did not do in some mode what it does on HotSpot. */
record Failure(long seed, Program program, Mode mode, String fault, List<String> complaints) {
    /** Writes a folder with this version of the program, all its classes, and a script that shows the fault. */
    Path save(Options options, Program version) throws IOException {
        Path folder = Files.createDirectories(options.out.resolve(version.name()));
        Path classes = Files.createDirectories(folder.resolve("classes"));
        Files.writeString(folder.resolve(version.name() + version.language().extension), version.text());
        version.language().compile(List.of(version), classes);
        try (Stream<Path> files = Files.list(Options.HARNESS)) {
            for (Path file : files.toList()) Files.copy(file, classes.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        Path script = Files.writeString(folder.resolve("run"), """
            #!/bin/sh
            # %s in mode %s. Arguments go to kiln; KILN names another build; TRACE=true prints every round.
            cd "$(dirname "$0")" || exit
            %s -Dtrace="$TRACE" -cp classes %s >expected
            ${KILN:-%s} %s "$@" -Dtrace="$TRACE" -cp classes %4$s 2>&1 | diff expected - && echo "same as HotSpot"
            """.formatted(fault, mode, quoted(Mode.HOTSPOT.command(options), 0), version.name(), String.join(" ", options.kiln),
                          quoted(mode.command(options), options.kiln.size())));
        script.toFile().setExecutable(true);
        return script;
    }

    private static String quoted(List<String> words, int skipped) {
        return words.stream().skip(skipped).map(word -> word.matches("[-\\w+=:,./]+") ? word : "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    }
}
