import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Consumer;

/** Dynamic constants and call sites: their arguments, their results, and which failures stick. */
public class Bootstraps {
    static final ClassDesc SELF = ClassDesc.of("Bootstraps");
    static final DirectMethodHandleDesc CONSTANT = ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType());
    static final DirectMethodHandleDesc SITE = ofCallsiteBootstrap(SELF, "site", CD_CallSite, CD_Object.arrayType());
    static int calls, classes;

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        calls++;
        return switch (name) {
            case "list" -> Arrays.deepToString(arguments);
            case "first" -> arguments[0];
            case "byte" -> (byte) -3;
            case "array" -> new int[] {1, 2};
            case "exception" -> throw new IllegalStateException();
            case "error" -> throw new AssertionError();
            default -> null;
        };
    }

    static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        Object value = constant(lookup, name, Object.class, arguments);
        return value == null ? null : new ConstantCallSite(MethodHandles.constant(Object.class, value));
    }

    static DynamicConstantDesc<?> condy(String name, ClassDesc type, ConstantDesc... arguments) {
        return DynamicConstantDesc.ofNamed(CONSTANT, name, type, arguments);
    }

    /** Runs the code twice, and says how often a bootstrap method ran. */
    static void run(String title, ClassDesc result, Consumer<CodeBuilder> body) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Generated" + classes++), c -> c.withMethodBody("run",
                MethodTypeDesc.of(result), ClassFile.ACC_STATIC, code -> {
                    body.accept(code);
                    code.return_(TypeKind.from(result));
                }));
        Method method = MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("run");
        StringBuilder line = new StringBuilder(title + ":");
        calls = 0;
        for (int i = 0; i < 2; i++)
            try {
                line.append(" " + method.invoke(null));
            } catch (InvocationTargetException e) {
                line.append(" " + e.getCause().getClass().getSimpleName());
            }
        System.out.println(line + " (" + calls + ")");
    }

    static void load(String title, ConstantDesc constant) throws Exception {
        run(title, constant instanceof DynamicConstantDesc<?> d ? d.constantType() : CD_Object, code -> code.ldc(constant));
    }

    static void call(String name, ClassDesc result, ConstantDesc... arguments) throws Exception {
        run("site " + name, result,
                code -> code.invokedynamic(DynamicCallSiteDesc.of(SITE, name, MethodTypeDesc.of(result), arguments)));
    }

    public static void main(String[] args) throws Exception {
        load("no arguments", condy("list", CD_String));
        load("every tag", condy("list", CD_String, 1, 2L, 3f, 4.0, "five", CD_List, MethodTypeDesc.of(CD_int, CD_String),
                MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.STATIC_GETTER, SELF, "calls", CD_int),
                MethodHandleDesc.ofConstructor(CD_Object), condy("first", CD_long, 6L)));
        load("a lone null", condy("list", CD_String, condy("null", CD_Object)));
        load("a lone array", condy("list", CD_String, condy("array", CD_int.arrayType())));
        load("byte", condy("byte", CD_byte));
        load("double", condy("first", CD_double, 0.5));
        load("null", condy("null", CD_String));
        load("wrong type", condy("first", CD_String, 1));
        load("exception", condy("exception", CD_Object));
        load("error", condy("error", CD_Object));
        run("missing type", CD_Object, code -> code.ldc(condy("null", ClassDesc.of("Missing"))));
        load("closed type", MethodTypeDesc.of(ClassDesc.of("java.lang.AbstractStringBuilder")));
        load("missing method", MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, SELF, "missing", MTD_void));
        load("missing field", MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.GETTER, SELF, "missing", CD_int));
        load("polymorphic", MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.VIRTUAL, CD_MethodHandle, "invokeExact",
                MethodTypeDesc.of(CD_int, CD_long)));
        call("list", CD_Object, 1, "two");
        call("null", CD_Object);
        call("first", CD_String, "a target of another type");
        call("exception", CD_Object);
        call("error", CD_Object);
    }
}
