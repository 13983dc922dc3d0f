// flags: -XX:+UnlockDiagnosticVMOptions -XX:+BytecodeVerificationLocal
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.*;
import java.util.concurrent.*;

/** Threads that race for the same classes get one of each. The JDK's own classes are verified on the way. */
public class ParallelLoading {
    static final int THREADS = 4, CLASSES = 200;

    /** Defines C0, C1, ..., each a subclass of the one with half its number, and takes no lock. */
    static class Racing extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("C"))
                return super.loadClass(name, resolve);
            int number = Integer.parseInt(name.substring(1));
            byte[] file = ClassFile.of().build(ClassDesc.of(name),
                c -> c.withSuperclass(ClassDesc.of(number == 0 ? "java.lang.Object" : "C" + number / 2)));
            try {
                return defineClass(name, file, 0, file.length);
            } catch (LinkageError lost) {
                if (!lost.getMessage().contains("attempted duplicate class definition for " + name))
                    throw lost;
                return findLoadedClass(name);
            }
        }
    }

    static void race(List<String> names, ClassLoader loader) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<List<Class<?>>> loadAll = () -> {
            start.await();
            List<Class<?>> classes = new ArrayList<>();
            for (String name : names)
                classes.add(Class.forName(name, true, loader).arrayType());
            return classes;
        };
        Set<Class<?>> distinct = new HashSet<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
            for (Future<List<Class<?>>> result : pool.invokeAll(Collections.nCopies(THREADS, loadAll)))
                distinct.addAll(result.get());
        }
        System.out.println(names.size() + " names, " + distinct.size() + " classes");
    }

    public static void main(String[] args) throws Exception {
        List<String> names = new ArrayList<>();
        for (int i = CLASSES - 1; i >= 0; i--)
            names.add("C" + i);
        Racing loader = new Racing();
        race(names, loader);
        race(List.of("java.util.concurrent.ConcurrentSkipListMap", "java.math.BigDecimal", "java.time.LocalDate",
            "java.util.regex.Pattern", "java.util.BitSet", "java.util.concurrent.Phaser"), null);

        // C199 lies nine classes below Object.
        Class<?> deep = loader.loadClass("C199");
        for (String name : List.of("C0", "C49", "C99", "C199", "C98")) {
            Class<?> other = loader.loadClass(name);
            System.out.println(name + " " + other.isAssignableFrom(deep) + " "
                + other.arrayType().isAssignableFrom(deep.arrayType()) + " " + deep.isAssignableFrom(other));
        }
    }
}
