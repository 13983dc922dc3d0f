// Writes a LongSupplier that makes the benchmark's object, if it needs one, and calls its iteration method.
package kiln.warmup;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

final class Adapter {
    private static final List<String> USUAL_NAMES =
        List.of("getAsLong", "iteration", "iterate", "main", "run", "call", "get", "getAsInt", "getAsDouble");
    private static final ClassDesc HARNESS = ClassDesc.of("kiln.warmup.Harness");
    private static final String FIELD = "benchmark";

    private Adapter() {}

    static Method findMethod(Class<?> type, String wanted) {
        List<Method> methods = new ArrayList<>(List.of(type.getDeclaredMethods()));
        methods.addAll(List.of(type.getMethods()));
        List<String> names = wanted.isEmpty() ? USUAL_NAMES : List.of(wanted);
        for (String name : names) {
            Method found =
                callable(methods.stream().filter(method -> method.getName().equals(name) && !method.isBridge()));
            if (found != null) {
                return found;
            }
        }
        throw new IllegalArgumentException(type.getName() + " has no method " + String.join(", ", names)
            + " that is not private and takes nothing or a String[]; name the iteration method as Class::method");
    }

    /** The one that takes the arguments, or else the one that takes nothing. */
    private static <T extends Executable> T callable(Stream<T> candidates) {
        return candidates.filter(candidate -> !Modifier.isPrivate(candidate.getModifiers()))
            .filter(candidate -> candidate.getParameterCount() == 0
                || Arrays.equals(candidate.getParameterTypes(), new Class<?>[] {String[].class}))
            .max(Comparator.comparingInt(Executable::getParameterCount)).orElse(null);
    }

    /** Returns the adapter's name. */
    static String write(Class<?> type, Method method, Path folder) throws IOException {
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        Constructor<?> constructor = isStatic ? null : callable(Stream.of(type.getDeclaredConstructors()));
        if (!isStatic && (constructor == null || Modifier.isAbstract(type.getModifiers()))) {
            throw new IllegalArgumentException(
                type.getName() + " needs a constructor that takes nothing or a String[]");
        }
        // It joins the benchmark's package only if it must, since a signed or sealed jar forbids that.
        boolean isPublic = Modifier.isPublic(
            type.getModifiers() & method.getModifiers() & (isStatic ? Modifier.PUBLIC : constructor.getModifiers()));
        String name =
            (isPublic || type.getPackageName().isEmpty() ? "" : type.getPackageName() + ".") + "KilnWarmupAdapter";
        ClassDesc self = ClassDesc.of(name), target = ClassDesc.of(type.getName());

        byte[] bytes = ClassFile.of().build(self, adapter -> adapter
            .withVersion(ClassFile.JAVA_8_VERSION, 0)
            .withInterfaceSymbols(ClassDesc.of("java.util.function.LongSupplier"))
            .withField(FIELD, target, ClassFile.ACC_FINAL)
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code -> {
                code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
                if (!isStatic) {
                    code.aload(0).new_(target).dup();
                    code.invokespecial(target, INIT_NAME, pushArguments(code, constructor, CD_void));
                    code.putfield(self, FIELD, target);
                }
                code.return_();
            })
            .withMethodBody("getAsLong", MethodTypeDesc.of(CD_long), ClassFile.ACC_PUBLIC, code -> {
                ClassDesc result = method.getReturnType().describeConstable().orElseThrow();
                if (isStatic) {
                    code.invokestatic(target, method.getName(), pushArguments(code, method, result),
                        type.isInterface());
                } else {
                    code.aload(0).getfield(self, FIELD, target);
                    code.invokevirtual(target, method.getName(), pushArguments(code, method, result));
                }
                returnAsLong(code, method.getReturnType());
            }));
        Path file = folder.resolve(name.replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
        return name;
    }

    private static MethodTypeDesc pushArguments(CodeBuilder code, Executable callee, ClassDesc result) {
        if (callee.getParameterCount() == 0) {
            return MethodTypeDesc.of(result);
        }
        code.getstatic(HARNESS, "arguments", CD_String.arrayType());
        return MethodTypeDesc.of(result, CD_String.arrayType());
    }

    private static void returnAsLong(CodeBuilder code, Class<?> result) {
        if (result == void.class) {
            code.lconst_0();
        } else if (!result.isPrimitive()) {
            code.putstatic(HARNESS, "result", CD_Object).lconst_0();
        } else if (result == double.class || result == float.class) {
            (result == float.class ? code.f2d() : code)
                .invokestatic(CD_Double, "doubleToLongBits", MethodTypeDesc.of(CD_long, CD_double));
        } else if (result != long.class) {
            code.i2l();
        }
        code.lreturn();
    }
}
