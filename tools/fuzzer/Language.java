import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.*;
import java.util.*;

/** What programs are written in. In their text, the main class is called `SeedClass`. */
enum Language {
    JAVA(".java"),
    BYTECODE(".asm");

    final String extension;
    final Grammar grammar;

    Language(String extension) {
        this.extension = extension;
        try {
            grammar = new Grammar(Options.SOURCES.resolve(name().toLowerCase()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the classes of these programs into a folder. Returns the error for each that is not valid, by name. */
    Map<String, String> compile(List<Program> programs, Path folder) throws IOException {
        return this == JAVA ? Javac.compile(programs, folder) : Assembler.assemble(programs, folder);
    }
}
