// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileOnly=Old*::*
// Before class file version 53, any method of a class may set its finals, so compiled code cannot take them as constant.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.function.IntSupplier;

public class ReassignedFinals {
    public static void main(String[] args) throws Exception {
        ClassDesc self = ClassDesc.of("Old");
        byte[] bytes = ClassFile.of().build(self, c -> c
            .withVersion(52, 0)
            .withInterfaceSymbols(ClassDesc.of("java.util.function.IntSupplier"))
            .withField("count", CD_int, ClassFile.ACC_FINAL | ClassFile.ACC_STATIC)
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ClassFile.ACC_PUBLIC,
                code -> code.getstatic(self, "count", CD_int).iconst_1().iadd()
                    .dup().putstatic(self, "count", CD_int).ireturn()));
        IntSupplier counter = (IntSupplier) MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance();
        int last = 0;
        for (int i = 0; i < 100_000; i++) last = counter.getAsInt();
        System.out.println(last);
    }
}
