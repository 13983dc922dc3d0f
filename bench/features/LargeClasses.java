// Class loading, large: two threads each load, verify and run a jar's classes of 300 methods, in a loader of their own.
import static java.lang.constant.ConstantDescs.*;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

public final class LargeClasses implements LongSupplier {
    private static final int CLASSES = 12, METHODS = 300;
    private static final MethodTypeDesc STEP = MethodTypeDesc.of(CD_int, CD_int);
    private final Path jar = Files.createTempFile("LargeClasses", ".jar");

    public LargeClasses() throws IOException {
        jar.toFile().deleteOnExit();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (int i = 0; i < CLASSES; i++) {
                out.putNextEntry(new JarEntry("rules/Table" + i + ".class"));
                out.write(generate(ClassDesc.of("rules.Table" + i)));
            }
        }
    }

    // Each method calls the one ten further on, so a tenth of them run.
    private static byte[] generate(ClassDesc self) {
        return ClassFile.of().build(self, c -> {
            c.withFlags(ClassFile.ACC_PUBLIC);
            for (int i = 0; i < METHODS; i++) {
                int number = i;
                c.withField("seen" + number, CD_int, ClassFile.ACC_STATIC);
                c.withMethodBody("rule" + number, STEP, ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> {
                    code.iload(0).ifThen(taken -> taken.iload(0).putstatic(self, "seen" + number, CD_int));
                    code.ldc(self.displayName() + " says " + number);
                    code.invokevirtual(CD_String, "hashCode", MethodTypeDesc.of(CD_int)).iload(0).iadd();
                    if (number + 10 < METHODS) {
                        code.invokestatic(self, "rule" + (number + 10), STEP);
                    }
                    code.ireturn();
                });
            }
        });
    }

    private long loadAll() {
        long sum = 0;
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            for (int i = 0; i < CLASSES; i++) {
                sum += (int) loader.loadClass("rules.Table" + i).getMethod("rule0", int.class).invoke(null, i);
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        return sum;
    }

    @Override
    public long getAsLong() {
        CompletableFuture<Long> other = CompletableFuture.supplyAsync(this::loadAll);
        return loadAll() * 31 + other.join();
    }
}
