import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.Consumer;

/** Class files that break the rules of JVMS 4.8. */
public class FormatErrors {
    static final ClassDesc MAIN = ClassDesc.of("Main");

    static void check(String title, byte[] file) {
        new LinkageErrors.Scratch().add("Main", file).show(title);
    }

    static void check(String title, Consumer<ClassBuilder> body) {
        check(title, ClassFile.of().build(MAIN, body));
    }

    static byte[] patched(byte[] file, int position, int value) {
        byte[] copy = file.clone();
        copy[position] = (byte) value;
        return copy;
    }

    static Consumer<ClassBuilder> field(String name, String descriptor) {
        return c -> c.withField(c.constantPool().utf8Entry(name), c.constantPool().utf8Entry(descriptor), 0);
    }

    static Consumer<ClassBuilder> method(String name, String descriptor, int access) {
        return c -> c.withMethod(c.constantPool().utf8Entry(name), c.constantPool().utf8Entry(descriptor), access, m -> {});
    }

    static Consumer<ClassBuilder> attribute(String name, byte... content) {
        return c -> c.with(new VerifyErrors.Raw(name, content));
    }

    static void outline() {
        byte[] good = ClassFile.of().build(MAIN, c -> c.withField("f", CD_int, 0).with(SourceFileAttribute.of("Main.java"))
            .withMethodBody("m", MTD_void, 0, b -> b.lineNumber(1).ldc(2.5).pop2().return_()));
        check("intact", good);
        Set<String> outcomes = new TreeSet<>();
        for (int length = 0; length < good.length; length++)
            outcomes.add(new LinkageErrors.Scratch().add("Main", Arrays.copyOf(good, length)).outcome().split(":")[0]);
        System.out.println("cut anywhere: " + outcomes);
        check("cut in half", Arrays.copyOf(good, good.length / 2));
        check("extra byte", Arrays.copyOf(good, good.length + 1));
        check("magic", patched(good, 0, 0));
        check("unknown tag", patched(good, 10, 2));
        check("bad UTF-8", patched(good, 13, 0xff));
        for (int[] version : new int[][] {{44, 0}, {45, 3}, {70, 0}, {69, 1}, {68, 65535}, {69, 65535}})
            check("version", c -> c.withVersion(version[0], version[1]));
    }

    static void declarations() {
        for (int access : new int[] {ACC_FINAL | ACC_ABSTRACT, ACC_INTERFACE, ACC_ANNOTATION})
            check("class flags", c -> c.withFlags(access));
        check("field flags", c -> c.withField("f", CD_int, ACC_FINAL | ACC_VOLATILE));
        check("method flags", method("m", "()V", ACC_ABSTRACT | ACC_STATIC));
        check("field name", field("a.b", "I"));
        check("field descriptor", field("f", "V"));
        check("method name", method("<m>", "()V", ACC_NATIVE));
        check("constructor result", method("<init>", "()I", 0));
        check("too many arguments", method("m", "(" + "I".repeat(255) + ")V", ACC_NATIVE));
        check("no code", method("m", "()V", 0));
        check("code in a native", c -> c.withMethodBody("m", MTD_void, ACC_NATIVE, CodeBuilder::return_));
        check("two fields", field("f", "I").andThen(field("f", "I")));
        check("two methods", method("m", "()V", ACC_NATIVE).andThen(method("m", "()V", ACC_NATIVE)));
        check("class name", c -> c.constantPool().classEntry(c.constantPool().utf8Entry("a;b")));
        check("interface's superclass", c -> c.withFlags(ACC_INTERFACE | ACC_ABSTRACT).withSuperclass(CD_Number));
    }

    static void attributes() {
        check("unknown attribute", attribute("Whatever", new byte[3]));
        check("SourceFile length", attribute("SourceFile", new byte[3]));
        check("SourceFile index", attribute("SourceFile", new byte[2]));
        check("two NestMembers", attribute("NestMembers", new byte[2]).andThen(attribute("NestMembers", new byte[2])));
        check("NestHost index", attribute("NestHost", new byte[2]));
        check("sealed and final", c -> c.withFlags(ACC_FINAL).with(PermittedSubclassesAttribute.ofSymbols(MAIN)));
        check("constant's type", c -> c.withField("f", CD_int, f -> f.withFlags(ACC_STATIC).with(ConstantValueAttribute.of(1L))));
    }

    public static void main(String[] args) {
        outline();
        declarations();
        attributes();
    }
}
