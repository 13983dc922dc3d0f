import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;

/** invokespecial of a grandparent's method passes over a static method of the parent, but not over an instance method. */
public class SpecialSelection {
    public static class Grandparent { public String who() { return "grandparent"; } }

    static final MethodTypeDesc WHO = MethodTypeDesc.of(CD_String);

    static Class<?> define(String name, ClassDesc parent, int flags, java.util.function.Consumer<java.lang.classfile.CodeBuilder> body) throws Exception {
        return MethodHandles.lookup().defineClass(ClassFile.of().build(ClassDesc.of(name), c -> c.withSuperclass(parent)
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_())
                .withMethodBody("who", WHO, ClassFile.ACC_PUBLIC | flags, code -> { body.accept(code); code.areturn(); })));
    }

    public static void main(String[] args) throws Exception {
        ClassDesc grandparent = ClassDesc.of(Grandparent.class.getName());
        for (int flags : new int[] {0, ClassFile.ACC_STATIC}) {
            define("Parent" + flags, grandparent, flags, code -> code.ldc("parent"));
            Class<?> child = define("Child" + flags, ClassDesc.of("Parent" + flags), 0, code -> code.aload(0).invokespecial(grandparent, "who", WHO));
            System.out.println(((Grandparent) child.getConstructor().newInstance()).who());
        }
    }
}
