import java.io.*;
import java.util.*;

/**
 * Runs many programs in one VM: Runner HARNESS_FOLDER PROGRAM_FOLDER NAME...
 * Each gets its own copy of the harness, so that it starts with no profiles and with the late classes not yet loaded.
 */
public final class Runner extends ClassLoader {
    private static final Map<String, byte[]> classFiles = new HashMap<>();
    private static String[] folders;

    private Runner() {
        super(null);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        folders = Arrays.copyOf(arguments, 2);
        for (int i = 2; i < arguments.length; i++) {
            if (i > 2) System.out.println("next");
            new Runner().loadClass(arguments[i]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!classFiles.containsKey(name)) classFiles.put(name, read(name));
        byte[] bytes = classFiles.get(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    private static byte[] read(String name) throws ClassNotFoundException {
        try (InputStream in = new FileInputStream(new File(folders[name.startsWith("Seed") ? 1 : 0], name + ".class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
