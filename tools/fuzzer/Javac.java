import java.io.*;
import java.net.URI;
import java.nio.file.Path;
import java.util.*;
import javax.tools.*;

/** Compiles many Java programs in one run of javac, in this process. */
final class Javac {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    /** A file manager keeps its index of the JDK's classes, but serves one thread. */
    private static final ThreadLocal<JavaFileManager> FILES =
        ThreadLocal.withInitial(() -> COMPILER.getStandardFileManager(null, null, null));

    private static final class Source extends SimpleJavaFileObject {
        final Program program;

        Source(Program program) {
            super(URI.create("string:///" + program.name() + ".java"), Kind.SOURCE);
            this.program = program;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return program.text();
        }
    }

    static Map<String, String> compile(List<Program> programs, Path folder) throws IOException {
        List<String> options = List.of("-proc:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "10000", "-cp",
                                       Options.HARNESS.toString(), "-d", folder.toString());
        Map<String, String> errors = new HashMap<>();
        DiagnosticListener<JavaFileObject> listener = diagnostic -> {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR && diagnostic.getSource() instanceof Source source)
                errors.putIfAbsent(source.program.name(), diagnostic.toString());
        };
        List<Source> sources = programs.stream().map(Source::new).toList();
        StringWriter log = new StringWriter();
        if (sources.isEmpty() || COMPILER.getTask(log, FILES.get(), listener, options, null, sources).call()) return errors;

        // One error keeps javac from writing any class, and when it crashes it names no program.
        if (!errors.isEmpty()) errors.putAll(compile(programs.stream().filter(p -> !errors.containsKey(p.name())).toList(), folder));
        else if (programs.size() == 1) errors.put(programs.getFirst().name(), "javac failed: " + log);
        else for (Program program : programs) errors.putAll(compile(List.of(program), folder));
        return errors;
    }
}
