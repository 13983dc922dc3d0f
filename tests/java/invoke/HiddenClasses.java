import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.util.List;

/** Hidden classes: names, nests, class data and final fields. */
public class HiddenClasses {
    private static String secret() { return "secret"; }

    public static void main(String[] args) throws Throwable {
        ClassDesc self = ClassDesc.of("Ghost");
        MethodTypeDesc text = MethodTypeDesc.of(CD_String);
        byte[] bytes = ClassFile.of().build(self, c -> c
                .withField("fixed", CD_int, ClassFile.ACC_FINAL)
                .withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("peek", text, ClassFile.ACC_STATIC,
                        code -> code.invokestatic(ClassDesc.of("HiddenClasses"), "secret", text).areturn())
                .withMethodBody("self", MethodTypeDesc.of(CD_Class), ClassFile.ACC_STATIC, code -> code.ldc(self).areturn()));

        Lookup lookup = MethodHandles.lookup();
        for (Lookup hidden : List.of(lookup.defineHiddenClass(bytes, false),
                lookup.defineHiddenClassWithClassData(bytes, "data", true, Lookup.ClassOption.NESTMATE))) {
            Class<?> c = hidden.lookupClass();
            System.out.println(c.isHidden() + " " + c.arrayType().isHidden() + " " + c.getName().matches("Ghost/0x\\p{XDigit}+")
                    + " " + c.arrayType().getName().equals("[L" + c.getName() + ";") + " " + c.getCanonicalName());
            System.out.println((c.getNestHost() == c) + " " + c.isNestmateOf(HiddenClasses.class) + " "
                    + (c.getDeclaredMethod("self").invoke(null) == c) + " " + MethodHandles.classData(hidden, "_", String.class));
            try {
                System.out.println((String) hidden.findStatic(c, "peek", MethodType.methodType(String.class)).invokeExact());
            } catch (IllegalAccessError e) {
                System.out.println("not a nestmate");
            }
            Field fixed = c.getDeclaredField("fixed");
            fixed.setAccessible(true);
            try {
                fixed.setInt(c.getDeclaredConstructor().newInstance(), 1);
            } catch (IllegalAccessException e) {
                System.out.println("final stays final");
            }
        }
        try {
            Class.forName("Ghost");
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
        System.out.println(lookup.defineClass(bytes) == Class.forName("Ghost"));

        // A caller-sensitive method with no adapter is bound through a hidden class that the library renames.
        MethodHandle accessible = lookup.findVirtual(Field.class, "trySetAccessible", MethodType.methodType(boolean.class));
        System.out.println(accessible.invoke(String.class.getDeclaredField("hash")));
    }
}
