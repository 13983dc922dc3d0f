// flags: -Xbatch -XX:CompileThresholdScaling=0.1 -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Calls::*
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.Consumer;

/**
 * The verifier lets any object pass for an interface. A call then checks for the interface that it names, and
 * invokespecial for the one that it stands in, in the interpreter and in compiled code.
 */
public class InterfaceReceivers {
    public interface Declaring { default Object who() { return "default"; } }
    public interface Named extends Declaring {}
    public static class OnlyDeclaring implements Declaring {}

    static final MethodTypeDesc ANSWER = MethodTypeDesc.of(CD_Object), CALL = MethodTypeDesc.of(CD_Object, CD_Object);
    static final ClassDesc NAMED = Named.class.describeConstable().get(), CALLS = ClassDesc.of("Calls");

    static Object implementation(String name) throws Exception {
        return MethodHandles.lookup().defineClass(ClassFile.of().build(ClassDesc.of(name), c -> c.withInterfaceSymbols(CALLS)
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("toString", MethodTypeDesc.of(CD_String), ClassFile.ACC_PUBLIC, code -> code.ldc("a " + name).areturn())
                .withMethodBody("who", ANSWER, ClassFile.ACC_PUBLIC, code -> code.ldc(name).areturn()))).getConstructor().newInstance();
    }

    static String outcome(MethodHandle call, Object receiver) {
        try {
            return String.valueOf((Object) call.invokeExact(receiver));
        } catch (Throwable e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        Map<String, Consumer<CodeBuilder>> calls = new LinkedHashMap<>();
        calls.put("inherited", code -> code.invokeinterface(NAMED, "who", ANSWER));
        calls.put("ofObject", code -> code.invokeinterface(NAMED, "toString", MethodTypeDesc.of(CD_String)));
        calls.put("finalOfObject", code -> code.invokeinterface(NAMED, "getClass", MethodTypeDesc.of(CD_Class)));
        calls.put("specialDefault", code -> code.invokespecial(NAMED, "who", ANSWER, true));
        calls.put("specialPrivate", code -> code.invokespecial(CALLS, "secret", ANSWER, true));
        Class<?> holder = MethodHandles.lookup().defineClass(ClassFile.of().build(CALLS, c -> {
            c.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT).withInterfaceSymbols(NAMED)
                    .withMethodBody("secret", ANSWER, ClassFile.ACC_PRIVATE, code -> code.ldc("secret").areturn());
            calls.forEach((name, call) -> c.withMethodBody(name, CALL, ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> {
                call.accept(code.aload(0));
                code.areturn();
            }));
        }));
        Object[] proper = {implementation("One"), implementation("Other")};
        Object[] all = {proper[0], proper[1], new OnlyDeclaring(), "text", null};
        for (String name : calls.keySet()) {
            MethodHandle call = MethodHandles.lookup().findStatic(holder, name, MethodType.genericMethodType(1));
            Set<List<String>> outcomes = new LinkedHashSet<>();
            for (int round = 0; round < 40; round++) {
                outcomes.add(Arrays.stream(all).map(receiver -> outcome(call, receiver)).toList());
                for (int i = 0; i < 300; i++)
                    outcome(call, proper[i % 2]);
            }
            System.out.println(name + " " + outcomes);
        }
    }
}
