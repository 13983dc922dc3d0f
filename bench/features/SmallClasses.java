// Class loading, small: many little classes that are defined, used once and dropped; hidden ones; look-ups by name.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

public final class SmallClasses implements LongSupplier {
    private static final int COUNT = 50;
    private final Map<String, byte[]> files = new HashMap<>();
    private final String[] names = new String[COUNT];

    private final class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = files.get(name);
            return file != null ? defineClass(name, file, 0, file.length) : super.findClass(name);
        }
    }

    public SmallClasses() {
        for (int i = 0; i < COUNT; i++) {
            names[i] = "Plugin" + i;
            files.put(names[i], generate(names[i], i));
        }
    }

    private static byte[] generate(String name, int value) {
        ClassDesc self = ClassDesc.of(name);
        return ClassFile.of().build(self, c -> c.withFlags(ClassFile.ACC_PUBLIC)
                .withInterfaceSymbols(ClassDesc.of(IntSupplier.class.getName()))
                .withField("value", CD_int, ClassFile.ACC_STATIC)
                .withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC,
                        code -> code.loadConstant(value).putstatic(self, "value", CD_int).return_())
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ClassFile.ACC_PUBLIC,
                        code -> code.getstatic(self, "value", CD_int).ireturn()));
    }

    private static int use(Class<?> c) throws ReflectiveOperationException {
        return ((IntSupplier) c.getConstructor().newInstance()).getAsInt();
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try {
            for (int round = 0; round < 10; round++) {
                Loader loader = new Loader();
                for (String name : names) {
                    sum += use(loader.loadClass(name));
                }
                for (int i = 0; i < 1000; i++) {
                    sum += Class.forName(names[i % COUNT], true, loader).getModifiers();
                }
                for (int i = 0; i < 10; i++) {
                    sum += use(MethodHandles.lookup().defineHiddenClass(files.get(names[i]), true).lookupClass());
                }
                Class<?>[] interfaces = {IntSupplier.class};
                sum += ((IntSupplier) Proxy.newProxyInstance(loader, interfaces, (proxy, method, args) -> 7)).getAsInt();
            }
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        return sum;
    }
}
