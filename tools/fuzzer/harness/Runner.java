import java.io.File;
import java.net.*;
import java.util.*;

/**
 * Runs many programs in one VM: Runner HARNESS_FOLDER PROGRAM_FOLDER NAME...
 * Each gets its own copy of the harness, so that it starts with no profiles and with the late classes not yet loaded.
 */
public final class Runner {
    private static final List<ClassLoader> awaitingCompiles = new ArrayList<>();

    public static void main(String[] arguments) throws ReflectiveOperationException, MalformedURLException {
        URL[] folders = {new File(arguments[0]).toURI().toURL(), new File(arguments[1]).toURI().toURL()};
        for (int i = 2; i < arguments.length; i++) {
            if (i > 2) System.out.println("next");
            ClassLoader loader = new URLClassLoader(folders, null);
            if (Boolean.getBoolean("pause")) awaitingCompiles.add(loader);
            loader.loadClass(arguments[i]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
