import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;

/**
 * Usage: Mutations FOLDER SEED FIRST COUNT [SAVE_FOLDER]
 *
 * Mutates the class files in FOLDER, and prints a line for each mutant, with tabs between: its number, its class and
 * a checksum, `valid` or `invalid`, the error or the results of its methods, and the error's message.
 * A mutant depends on the seed and its number alone.
 */
public class Mutations {
    private static final int[] ARGUMENTS = {0, 3, -1}, OLD_VERSIONS = {45, 49, 50};

    record Original(String name, byte[] bytes, Layout layout) {
        Original(String name, byte[] bytes) { this(name, bytes, new Layout(bytes)); }
    }

    private static final Map<String, byte[]> files = new TreeMap<>();
    private static final List<Original> specimens = new ArrayList<>(), others = new ArrayList<>();

    /** Has the mutant in place of its original, beside the other classes. */
    private static final class Host extends ClassLoader {
        private final String mutantName;
        private final byte[] mutant;

        Host(String mutantName, byte[] mutant) {
            super(null);
            this.mutantName = mutantName;
            this.mutant = mutant;
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("Fuel")) return Fuel.class;
            byte[] bytes = name.equals(mutantName) ? mutant : files.get(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static byte[] withVersion(byte[] bytes, int major) {
        byte[] copy = bytes.clone();
        copy[7] = (byte) major;
        return copy;
    }

    private static void readOriginals(Path folder) throws IOException {
        try (var paths = Files.newDirectoryStream(folder, "*.class")) {
            for (Path path : paths) files.put(path.getFileName().toString().replace(".class", ""), Files.readAllBytes(path));
        }
        var resolver = ClassHierarchyResolver.ofClassLoading(new Host("", null));
        ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
        files.put(Subroutines.NAME, Subroutines.build(format));
        Map<String, byte[]> metered = new TreeMap<>();
        files.forEach((name, bytes) -> {
            if (name.startsWith("Specimens$")) metered.put(name, Fuel.meter(format, bytes));
            else others.add(new Original(name, bytes));
        });
        files.putAll(metered);
        metered.forEach((name, bytes) -> {
            boolean hasEntries = format.parse(bytes).methods().stream().anyMatch(m -> m.flags().has(AccessFlag.STATIC));
            (hasEntries ? specimens : others).add(new Original(name, bytes));
            for (int version : hasEntries ? OLD_VERSIONS : new int[0])
                specimens.add(new Original(name, name.endsWith("Modern") ? bytes : withVersion(bytes, version)));
        });
    }

    /** Whatever reflection makes of a valid class, the VM must survive being asked. */
    private static void inspect(Class<?> c) {
        List<Supplier<?>> questions = List.of(c::getDeclaredFields, c::getDeclaredClasses, c::getDeclaringClass,
                c::getEnclosingMethod, c::getSimpleName, c::getNestMembers, c::getPermittedSubclasses, c::getRecordComponents,
                c::getAnnotations, c::getAnnotatedInterfaces, c::toGenericString,
                () -> Arrays.stream(c.getDeclaredMethods())
                        .map(m -> Arrays.asList(m.getParameters(), m.getParameterAnnotations(), m.getDefaultValue())).toList());
        for (Supplier<?> question : questions) {
            try {
                question.get();
            } catch (RuntimeException | Error refusal) {
                // That is an answer too.
            }
        }
    }

    private static String describe(Throwable e) {
        return e instanceof InternalError && e.getMessage().contains("beyond kiln's limits") ? "beyond-limits" : e.getClass().getSimpleName();
    }

    private static String call(Method method, int argument) {
        Fuel.fill();
        try {
            Object result = method.invoke(null, argument);
            return method.getReturnType().isPrimitive() ? String.valueOf(result instanceof Character c ? (Object) (int) c : result) : "object";
        } catch (ReflectiveOperationException | LinkageError e) {
            return describe(e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    private static String run(Class<?> c) {
        Method[] methods;
        try {
            Fuel.fill();
            Class.forName(c.getName(), true, c.getClassLoader());
            methods = c.getDeclaredMethods();
        } catch (ClassNotFoundException | Error e) {
            return describe(e);
        }
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        StringJoiner results = new StringJoiner(" ", "ran ", "");
        for (Method method : methods) {
            if (!Modifier.isStatic(method.getModifiers()) || !Arrays.equals(method.getParameterTypes(), new Class<?>[] {int.class})) continue;
            method.setAccessible(true);
            for (int argument : ARGUMENTS) results.add(call(method, argument));
        }
        return results.toString();
    }

    private static String judge(String name, byte[] mutant, boolean isSpecimen) {
        Class<?> c;
        try {
            c = Class.forName(name, false, new Host(name, mutant));
            c.getDeclaredConstructors(); // links it, and runs none of its code
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            return "invalid\t" + e.getClass().getSimpleName() + "\t" + String.valueOf(e.getMessage()).split("\n", 2)[0].replaceAll("[^ -~]", "?");
        }
        inspect(c);
        return "valid\t" + (isSpecimen && Fuel.isMetered(mutant) ? run(c) : "");
    }

    public static void main(String[] args) throws IOException {
        readOriginals(Path.of(args[0]));
        long seed = Long.parseLong(args[1]), first = Long.parseLong(args[2]);
        for (long number = first; number < first + Long.parseLong(args[3]); number++) {
            SplittableRandom random = new SplittableRandom(seed << 32 | number);
            List<Original> group = random.nextInt(3) == 0 ? others : specimens;
            Original original = group.get(random.nextInt(group.size()));
            byte[] mutant = Mutator.mutate(original.bytes, original.layout, random);
            if (args.length > 4) Files.write(Path.of(args[4], number + ".class"), mutant);
            System.out.print(number + "\t" + original.name + " " + Integer.toHexString(Arrays.hashCode(mutant)) + "\t");
            System.out.println(judge(original.name, mutant, group == specimens));
        }
    }
}
