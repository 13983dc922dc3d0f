package jdk.internal.reflect;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;
import sun.invoke.util.Wrapper;

/**
 * Writes the bytecode that unboxes the arguments of one member and calls it. The code names the member's class
 * "Declaring" and its parameters' classes "Parameter0" and so on. The VM resolves those names itself and verifies
 * nothing, so neither loaders nor access rules are in the way. There are no lambdas here, as they may use reflection.
 */
final class AccessorGenerator implements Consumer<CodeBuilder> {
    private static final ClassDesc SUPERCLASS = ClassDesc.of(GeneratedAccessor.class.getName());
    private static final ClassDesc DECLARING = ClassDesc.of("Declaring");
    private static final MethodTypeDesc CALL = MethodTypeDesc.of(CD_Object, CD_Object, CD_Object.arrayType());
    private static final int RECEIVER_SLOT = 1, ARGUMENTS_SLOT = 2, FIRST_ARGUMENT_SLOT = 3;

    private final Executable member;
    private final Class<?>[] parameters;

    private AccessorGenerator(Executable member) {
        this.member = member;
        parameters = member.getParameterTypes();
    }

    static GeneratedAccessor generate(Callee callee) {
        Executable member = callee.member;
        String name = member instanceof Method ? "GeneratedMethodAccessor" : "GeneratedConstructorAccessor";
        byte[] bytes = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
            .build(ClassDesc.of("jdk.internal.reflect", name), new Consumer<ClassBuilder>() {
                @Override
                public void accept(ClassBuilder builder) {
                    builder.withSuperclass(SUPERCLASS).withFlags(ClassFile.ACC_FINAL)
                        .withMethodBody("call", CALL, 0, new AccessorGenerator(member));
                }
            });
        GeneratedAccessor accessor = define(bytes, member, member.getParameterTypes());
        accessor.callee = callee;
        Unsafe.getUnsafe().storeStoreFence();
        return accessor;
    }

    @Override
    public void accept(CodeBuilder code) {
        Label mismatch = code.newLabel();
        for (int i = 0; i < parameters.length; i++)
            checkArgument(code, i, mismatch);
        if (member instanceof Method method)
            callMethod(code, method);
        else
            code.invokespecial(DECLARING, INIT_NAME, pushArguments(code.new_(DECLARING).dup(), CD_void));
        code.areturn();
        if (parameters.length > 0)
            code.labelBinding(mismatch).aload(0).aload(RECEIVER_SLOT).aload(ARGUMENTS_SLOT)
                .invokevirtual(SUPERCLASS, "callNatively", CALL).areturn();
    }

    private void checkArgument(CodeBuilder code, int index, Label mismatch) {
        int slot = FIRST_ARGUMENT_SLOT + index;
        Label checked = code.newLabel();
        code.aload(ARGUMENTS_SLOT).loadConstant(index).aaload().astore(slot);
        if (parameters[index].isPrimitive())
            code.aload(slot).instanceOf(wrapperOf(parameters[index]));
        else
            code.aload(slot).ifnull(checked).aload(slot)
                .instanceOf(ClassDesc.of("Parameter".concat(Integer.toString(index))));
        code.ifeq(mismatch).labelBinding(checked);
    }

    /** Returns the descriptor of the call. */
    private MethodTypeDesc pushArguments(CodeBuilder code, ClassDesc result) {
        ClassDesc[] types = new ClassDesc[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            types[i] = erased(parameters[i]);
            code.aload(FIRST_ARGUMENT_SLOT + i);
            if (parameters[i].isPrimitive())
                code.invokevirtual(wrapperOf(parameters[i]), parameters[i].getName().concat("Value"),
                    MethodTypeDesc.of(types[i]));
        }
        return MethodTypeDesc.of(result, types);
    }

    private void callMethod(CodeBuilder code, Method method) {
        boolean isStatic = Modifier.isStatic(method.getModifiers());
        boolean isInInterface = method.getDeclaringClass().isInterface();
        Class<?> result = method.getReturnType();
        if (!isStatic)
            code.aload(RECEIVER_SLOT);
        code.invoke(isStatic ? Opcode.INVOKESTATIC : isInInterface ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL,
            DECLARING, method.getName(), pushArguments(code, erased(result)), isInInterface);
        if (result == void.class)
            code.aconst_null();
        else if (result.isPrimitive())
            code.invokestatic(wrapperOf(result), "valueOf", MethodTypeDesc.of(wrapperOf(result), erased(result)));
    }

    private static ClassDesc erased(Class<?> type) {
        return type.isPrimitive() ? Wrapper.forPrimitiveType(type).basicClassDescriptor() : CD_Object;
    }

    private static ClassDesc wrapperOf(Class<?> primitive) {
        return Wrapper.forPrimitiveType(primitive).wrapperClassDescriptor();
    }

    /** Defines a hidden class that keeps the member alive, and allocates its instance. */
    private static native GeneratedAccessor define(byte[] bytes, Executable member, Class<?>[] parameters);
}
