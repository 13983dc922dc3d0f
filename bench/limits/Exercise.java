import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.*;
import java.util.zip.*;

/**
 * Loads the classes of each jar that Extremes wrote, calls its entry, reflects on them and prints a checksum.
 *
 * <p>Usage: Exercise CALLS JAR..., with the jars on the class path too.
 */
public class Exercise {
    private static final List<Object> kept = new ArrayList<>();
    private static boolean shouldCollect;
    private static byte[] copiedBytes;

    public static int step(int x) {
        if (shouldCollect) {
            shouldCollect = false;
            System.gc();
        }
        return (x * 1103515245 + 12345) >>> 1;
    }

    public static int callersLine() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    /** With no constructors, which in a long chain would fill the stack. */
    public static Object allocate(Class<?> c) throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return unsafe.getMethod("allocateInstance", Class.class).invoke(instance.get(null), c);
    }

    public static Object allocateInNewLoader(Class<?> original) throws IOException, ReflectiveOperationException {
        if (copiedBytes == null) {
            try (InputStream file = original.getResourceAsStream(original.getSimpleName() + ".class")) {
                copiedBytes = file.readAllBytes();
            }
        }
        Class<?> copy = new ClassLoader() {
            Class<?> define() {
                return defineClass(null, copiedBytes, 0, copiedBytes.length);
            }
        }.define();
        kept.add(copy);
        return copy.getConstructor().newInstance();
    }

    private static int reflect(Class<?> c) {
        int sum = c.getInterfaces().length + c.getDeclaredFields().length + c.getDeclaredClasses().length;
        for (Method method : c.getDeclaredMethods())
            sum += method.getName().length() + method.getParameterCount();
        return sum + c.getNestHost().getName().length() + (c.getDeclaringClass() == null ? 0 : 1);
    }

    private static void exercise(String path, int calls) throws IOException, ReflectiveOperationException {
        List<Class<?>> classes = new ArrayList<>();
        try (ZipFile jar = new ZipFile(path)) {
            for (ZipEntry entry : Collections.list(jar.entries()))
                classes.add(Class.forName(entry.getName().replace(".class", "").replace('/', '.'), false,
                        Exercise.class.getClassLoader()));
        }
        Method run = classes.getLast().getMethod("run", int.class);
        int result = 0, reflected = 0;
        for (int i = 0; i < calls; i++) {
            shouldCollect = i == 0 || i == calls - 1;
            result = result * 31 + (int) run.invoke(null, i);
        }
        for (Class<?> c : classes)
            reflected = reflected * 31 + reflect(c);
        System.out.println(classes.getLast().getPackageName() + " " + classes.size() + " " + result + " " + reflected);
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        for (int i = 1; i < args.length; i++)
            exercise(args[i], Integer.parseInt(args[0]));
    }
}
