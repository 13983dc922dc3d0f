// Jython: starts a Python runtime, and runs a script that counts words and plans routes.
// packages: jython
// jars: jython.jar
// flags: -Dpython.import.site=false -Dpython.cachedir.skip=true --enable-native-access=ALL-UNNAMED
import java.util.function.LongSupplier;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;

public final class JythonText implements LongSupplier {
    private static final String SCRIPT = """
            class Town(object):
                def __init__(self, name):
                    self.name, self.roads = name, []

            def distances(start):
                best, frontier = {start.name: 0}, [start]
                while frontier:
                    town = frontier.pop(0)
                    for other, length in town.roads:
                        if best[town.name] + length < best.get(other.name, 10 ** 6):
                            best[other.name] = best[town.name] + length
                            frontier.append(other)
                return best

            def run():
                text = ' '.join('w%d' % (i * i % 733) for i in range(15000))
                counts = {}
                for word in text.upper().split():
                    counts[word] = counts.get(word, 0) + 1
                common = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:20]
                towns = [Town('t%d' % i) for i in range(400)]
                for i, town in enumerate(towns):
                    town.roads = [(towns[(i * k + 1) % 400], i * k % 17 + 1) for k in (3, 7, 11)]
                return sum(n * len(w) for w, n in common) + sum(sum(distances(t).values()) for t in towns[:12])
            """;

    private final PyObject run;

    public JythonText() {
        PythonInterpreter python = new PythonInterpreter();
        python.exec(SCRIPT);
        run = python.get("run");
    }

    @Override
    public long getAsLong() {
        return run.__call__().asLong();
    }
}
