import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.function.Consumer;

/** Rules of the class-file format that depend on the version, and those of the tables of local variables. */
public class FormatCorners {
    static void attempt(String label, int version, Consumer<ClassBuilder> content) {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Sample"), c -> content.accept(c.withVersion(version, 0)));
        try {
            new ClassLoader() {{ defineClass("Sample", bytes, 0, bytes.length).getDeclaredConstructors(); }};
            System.out.println(label + ", " + version + ": valid");
        } catch (LinkageError e) {
            System.out.println(label + ", " + version + ": " + e.toString().replaceAll("[^ -~]", "?"));
        }
    }

    static void variables(String label, int version, String... namesThenTyped) {
        attempt(label, version, c -> c.withMethodBody("run", MethodTypeDesc.of(CD_void, CD_Object), ClassFile.ACC_STATIC, code -> {
            for (String name : namesThenTyped) {
                if (name.startsWith("<")) code.localVariableType(0, name.substring(1), Signature.of(CD_Object), code.startLabel(), code.endLabel());
                else code.localVariable(0, name, CD_Object, code.startLabel(), code.endLabel());
            }
            code.return_();
        }));
    }

    public static void main(String[] args) {
        for (int version : new int[] {48, 49}) {
            String[] names = {"a$1_", "1a", "a-b", "\u00e9t\u00e9", "a\u00d7", "\ud835\udc00", "\ud83d\ude00"};
            for (int i = 0; i < names.length; i++) {
                String name = names[i];
                attempt("field name " + i, version, c -> c.withField(name, CD_int, 0));
            }
            attempt("class name", version, c -> c.constantPool().classEntry(ClassDesc.of("a.package-info")));
            attempt("descriptor", version, c -> c.withField("f", ClassDesc.of("a.b c"), 0));
            variables("twice", version, "x", "x");
            variables("typed", version, "x", "y", "<x");
            variables("typed twice", version, "x", "<x", "<x");
            variables("typed stranger", version, "x", "<y");
            variables("typed alone", version, "<y");
        }
    }
}
