import static java.lang.constant.ConstantDescs.*;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.*;
import java.util.zip.*;

/**
 * Writes legal class files that are extreme in one respect each, for Exercise to run.
 *
 * <p>Usage: Extremes FOLDER [SHAPE/DIVISOR...]. Each becomes FOLDER/SHAPE-DIVISOR.jar, at that fraction of its largest
 * size. With no arguments it lists the shapes.
 */
public class Extremes {
    record Shape(String name, int largest, ObjIntConsumer<Extremes> maker) {}

    static final int PUBLIC = ClassFile.ACC_PUBLIC, PUBLIC_STATIC = PUBLIC | ClassFile.ACC_STATIC;
    static final int INTERFACE = PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT;
    static final MethodTypeDesc INT_TO_INT = MethodTypeDesc.of(CD_int, CD_int);
    static final ClassDesc EXERCISE = ClassDesc.of("Exercise");
    private static final int STEPS_IN_A_PART = 2000;

    private final String packageName;
    private final ZipOutputStream jar;
    ClassFile format = ClassFile.of();
    int version = ClassFile.JAVA_25_VERSION;

    private Extremes(String packageName, ZipOutputStream jar) {
        this.packageName = packageName;
        this.jar = jar;
    }

    ClassDesc type(String name) {
        return ClassDesc.of(packageName, name);
    }

    /** Exercise loads the classes in the order in which they are added. */
    void add(String name, int access, Consumer<ClassBuilder> content) {
        try {
            jar.putNextEntry(new ZipEntry(packageName + "/" + name + ".class"));
            jar.write(format.build(type(name), c -> content.accept(c.withVersion(version, 0).withFlags(access))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A class with a constructor. */
    void addClass(String name, ClassDesc superclass, Consumer<ClassBuilder> content) {
        add(name, PUBLIC, c -> content.accept(c.withSuperclass(superclass).withMethodBody(INIT_NAME, MTD_void, PUBLIC,
                code -> code.aload(0).invokespecial(superclass, INIT_NAME, MTD_void).return_())));
    }

    /** A class with {@code static int run(int x)}, whose code changes x and need not return it. */
    void addRunner(String name, Consumer<CodeBuilder> body) {
        add(name, PUBLIC, c -> c.withMethodBody("run", INT_TO_INT, PUBLIC_STATIC, code -> {
            body.accept(code);
            code.iload(0).ireturn();
        }));
    }

    /** What Exercise calls. */
    void entry(Consumer<CodeBuilder> body) {
        addRunner("Entry", body);
    }

    /** An entry with more steps than one method or constant pool may hold. */
    void entryInParts(int steps, ObjIntConsumer<CodeBuilder> step) {
        int parts = Math.ceilDiv(steps, STEPS_IN_A_PART);
        for (int part = 0; part < parts; part++) {
            int first = part * STEPS_IN_A_PART, end = Math.min(steps, first + STEPS_IN_A_PART);
            addRunner("Part" + part, code -> {
                for (int i = first; i < end; i++)
                    step.accept(code, i);
            });
        }
        entry(code -> {
            for (int part = 0; part < parts; part++)
                code.iload(0).invokestatic(type("Part" + part), "run", INT_TO_INT).istore(0);
        });
    }

    static CodeBuilder construct(CodeBuilder code, ClassDesc type) {
        return code.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void);
    }

    /** Stirs x, and now and then collects garbage while the caller's frame is on the stack. */
    static CodeBuilder step(CodeBuilder code) {
        return code.iload(0).invokestatic(EXERCISE, "step", INT_TO_INT).istore(0);
    }

    public static void main(String[] args) throws IOException {
        Map<String, Shape> shapes = new LinkedHashMap<>();
        for (List<Shape> family : List.of(MethodShapes.ALL, ClassShapes.ALL))
            family.forEach(shape -> shapes.put(shape.name, shape));
        if (args.length == 0)
            shapes.values().forEach(shape -> System.out.println(shape.name + " " + shape.largest));
        for (int i = 1; i < args.length; i++) {
            String[] words = args[i].split("/");
            Shape shape = Objects.requireNonNull(shapes.get(words[0]), "there is no shape " + words[0]);
            Path path = Path.of(args[0], words[0] + "-" + words[1] + ".jar");
            try (var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
                jar.setLevel(Deflater.NO_COMPRESSION);
                shape.maker.accept(new Extremes(shape.name, jar), shape.largest / Integer.parseInt(words[1]));
            }
        }
    }
}
