import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/** A specimen with jsr and ret, which javac no longer writes. */
final class Subroutines {
    static final String NAME = "Specimens$Subroutines";

    private static void tryFinally(CodeBuilder code) {
        Label start = code.newBoundLabel(), end = code.newLabel(), handler = code.newLabel(), last = code.newLabel();
        code.bipush(12).iload(0).idiv().istore(1).labelBinding(end).with(JsrInstruction.of(last)).iload(1).iload(0).iadd().ireturn();
        code.labelBinding(handler).astore(2).with(JsrInstruction.of(last)).aload(2).athrow();
        code.labelBinding(last).astore(3).iinc(0, 100).with(RetInstruction.of(3));
        code.exceptionCatchAll(start, end, handler);
    }

    private static void nestedInLoop(CodeBuilder code) {
        Label outer = code.newLabel(), inner = code.newLabel(), done = code.newLabel();
        Label loop = code.lconst_1().lstore(1).newBoundLabel();
        code.iload(0).ifle(done).with(JsrInstruction.of(outer)).with(JsrInstruction.of(inner)).iinc(0, -1).goto_(loop);
        code.labelBinding(done).lload(1).l2i().ireturn();
        code.labelBinding(outer).astore(3).with(JsrInstruction.of(Opcode.JSR_W, inner)).with(RetInstruction.of(3));
        code.labelBinding(inner).astore(300).lload(1).ldc(3L).lmul().lstore(1).with(RetInstruction.of(300));
    }

    /** A local with another type at each call, a value left on the stack, and a way out that is no ret. */
    private static void polymorphic(CodeBuilder code) {
        Label shared = code.newLabel(), escape = code.newLabel();
        code.ldc("text").astore(1).iconst_1().with(JsrInstruction.of(shared)).aload(1).invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int));
        code.iadd().fconst_2().fstore(1).with(JsrInstruction.of(shared)).fload(1).f2i().iadd().ireturn();
        code.labelBinding(shared).astore(2).iload(0).iflt(escape).iload(0).imul().with(RetInstruction.of(2));
        code.labelBinding(escape).ireturn();
    }

    static byte[] build(ClassFile format) {
        MethodTypeDesc type = MethodTypeDesc.of(CD_int, CD_int);
        return format.build(ClassDesc.of(NAME), c -> c.withVersion(49, 0)
                .withMethodBody("tryFinally", type, ClassFile.ACC_STATIC, Subroutines::tryFinally)
                .withMethodBody("nestedInLoop", type, ClassFile.ACC_STATIC, Subroutines::nestedInLoop)
                .withMethodBody("polymorphic", type, ClassFile.ACC_STATIC, Subroutines::polymorphic));
    }
}
