import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Single methods that fill their 64 KB, the 32 KB that a short jump spans, or one of their tables. */
class MethodShapes {
    static final List<Extremes.Shape> ALL = List.of(
            shape("straight", 7200, MethodShapes::straight),
            shape("calls", 13000, (code, n) -> repeat(n, i -> Extremes.step(code))),
            shape("branches", 5900, (code, n) -> repeat(n, i -> branch(code, i))),
            shape("dense_switch", 8000, (code, n) -> choose(code, n, 1)),
            shape("sparse_switch", 5400, (code, n) -> choose(code, n, 5)),
            shape("nested_loops", 1500, MethodShapes::nestedLoops),
            shape("loop_sequence", 3600, MethodShapes::loopSequence),
            shape("backward_jumps", 4000, MethodShapes::backwardJumps),
            shape("try_sequence", 4600, MethodShapes::trySequence),
            shape("try_nest", 5400, MethodShapes::tryNest),
            shape("same_range", 65532, MethodShapes::sameRange),
            shape("live_locals", 3000, MethodShapes::liveLocals),
            shape("deep_stack", 32766, MethodShapes::deepStack),
            shape("debug_tables", 20000, MethodShapes::debugTables),
            new Extremes.Shape("stack_maps", 65000, MethodShapes::stackMaps),
            new Extremes.Shape("subroutines", 8000, MethodShapes::subroutines));

    private static final ClassDesc ARITHMETIC = ClassDesc.of("java.lang.ArithmeticException");
    private static final ClassDesc NEVER_THROWN = ClassDesc.of("java.lang.IllegalStateException");

    private static Extremes.Shape shape(String name, int largest, ObjIntConsumer<CodeBuilder> body) {
        return new Extremes.Shape(name, largest, (out, n) -> out.entry(code -> body.accept(code, n)));
    }

    static void repeat(int count, IntConsumer action) {
        IntStream.range(0, count).forEach(action);
    }

    private static List<Label> labels(CodeBuilder code, int count) {
        return Stream.generate(code::newLabel).limit(count).toList();
    }

    private static void straight(CodeBuilder code, int n) {
        repeat(n, i -> code.iload(0).bipush(31).imul().sipush(i).ixor().istore(0));
        Extremes.step(code);
    }

    private static void branch(CodeBuilder code, int i) {
        code.iload(0).sipush(1 << i % 5).iand().ifThen(then -> then.iinc(0, i % 101));
    }

    private static void choose(CodeBuilder code, int n, int stride) {
        List<Label> targets = labels(code, n);
        List<SwitchCase> cases = IntStream.range(0, n).mapToObj(i -> SwitchCase.of(i * stride, targets.get(i))).toList();
        Label other = code.newLabel();
        Extremes.step(code).iload(0).sipush(n).irem().sipush(stride).imul();
        if (stride == 1)
            code.tableswitch(other, cases);
        else
            code.lookupswitch(other, cases);
        repeat(n, i -> code.labelBinding(targets.get(i)).sipush(i * 3).ireturn());
        code.labelBinding(other);
    }

    private static void nestedLoops(CodeBuilder code, int n) {
        List<Label> heads = labels(code, n), ends = labels(code, n);
        repeat(n, i -> code.iconst_1().istore(i + 1).labelBinding(heads.get(i)).iload(i + 1).ifle(ends.get(i)));
        Extremes.step(code);
        for (int i = n - 1; i >= 0; i--)
            code.iinc(i + 1, -1).goto_(heads.get(i)).labelBinding(ends.get(i));
    }

    private static void loopSequence(CodeBuilder code, int n) {
        repeat(n, i -> {
            Label head = code.iload(0).iconst_3().iand().istore(1).newBoundLabel();
            code.iinc(0, 7).iinc(1, -1).iload(1).ifgt(head);
        });
        Extremes.step(code);
    }

    private static void backwardJumps(CodeBuilder code, int n) {
        List<Label> blocks = labels(code, n);
        Label end = code.newLabel();
        Extremes.step(code).aconst_null().astore(1).goto_(blocks.getLast());
        repeat(n, i -> code.labelBinding(blocks.get(i)).iinc(0, i % 100).goto_(i == 0 ? end : blocks.get(i - 1)));
        code.labelBinding(end).aload(1).ifThen(Opcode.IFNONNULL, then -> then.iinc(0, 1));
    }

    private static void trySequence(CodeBuilder code, int n) {
        repeat(n, i -> code.trying(Extremes::step, catches -> catches.catching(ARITHMETIC, c -> c.pop().iinc(0, 1))));
    }

    private static void tryNest(CodeBuilder code, int n) {
        List<Label> starts = labels(code, n);
        repeat(n, i -> Extremes.step(code.labelBinding(starts.get(i))));
        Label end = code.iconst_1().iload(0).iconst_3().iand().idiv().ireturn().newBoundLabel();
        for (int i = n - 1; i >= 0; i--)
            code.exceptionCatch(starts.get(i), end, code.newBoundLabel(), i == n / 2 ? ARITHMETIC : NEVER_THROWN)
                    .pop().sipush(i).ireturn();
        code.exceptionCatchAll(starts.getFirst(), end, code.newBoundLabel()).pop();
    }

    private static void sameRange(CodeBuilder code, int n) {
        Label start = code.newBoundLabel();
        repeat(n / 8, i -> Extremes.step(code));
        Label handler = code.iconst_1().iload(0).iconst_3().iand().idiv().ireturn().newBoundLabel();
        repeat(n, i -> code.exceptionCatch(start, handler, handler, i == n - 1 ? ARITHMETIC : NEVER_THROWN));
        code.pop();
    }

    private static void liveLocals(CodeBuilder code, int n) {
        repeat(n, i -> branch(code.iload(0).istore(i + 1), i));
        Extremes.step(code).iload(0);
        repeat(n, i -> code.iload(i + 1).iadd());
        code.istore(0);
    }

    private static void deepStack(CodeBuilder code, int n) {
        code.iload(0).iload(0);
        repeat(n, i -> code.dup2());
        repeat(n / 2, i -> code.iadd());
        code.invokestatic(Extremes.EXERCISE, "step", Extremes.INT_TO_INT).istore(0);
    }

    private static void debugTables(CodeBuilder code, int n) {
        repeat(n, i -> code.localVariable(0, "v" + i, CD_int, code.newBoundLabel(), code.endLabel())
                .lineNumber(i + 1).iinc(0, 1));
        code.invokestatic(Extremes.EXERCISE, "callersLine", MethodTypeDesc.of(CD_int)).iload(0).iadd().istore(0);
    }

    /** 65,535 locals, the last of which comes and goes in each of n frames. The library would not write such maps. */
    private static void stackMaps(Extremes out, int n) {
        int lastLocal = 65534, firstNop = 5, chop = 250, append = 252, full = 255, top = 0, integer = 1;
        class Maps extends CustomAttribute<Maps> {
            Maps() {
                super(new AttributeMapper<>() {
                    public String name() { return "StackMapTable"; }
                    public AttributeStability stability() { return AttributeStability.STATELESS; }
                    public Maps readAttribute(AttributedElement e, ClassReader r, int at) { throw new AssertionError(); }

                    public void writeAttribute(BufWriter to, Maps maps) {
                        to.writeIndex(to.constantPool().utf8Entry(name()));
                        int lengthAt = to.size();
                        to.writeInt(0);
                        to.writeU2(n);
                        to.writeU1(full);
                        to.writeU2(firstNop);
                        to.writeU2(lastLocal);
                        repeat(lastLocal, i -> to.writeU1(i == 0 ? integer : top));
                        to.writeU2(0);
                        for (int i = 1; i < n; i++) {
                            to.writeU1(i % 2 == 1 ? append : chop);
                            to.writeU2(0);
                            if (i % 2 == 1)
                                to.writeU1(top);
                        }
                        to.patchInt(lengthAt, 4, to.size() - lengthAt - 4);
                    }
                });
            }
        }
        out.format = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
        out.entry(code -> {
            code.iload(0).istore(lastLocal).with(new Maps());
            repeat(n, i -> code.nop());
            Extremes.step(code.iload(0).istore(lastLocal)).iload(0).iload(lastLocal).ixor().istore(0);
        });
    }

    private static void subroutines(Extremes out, int n) {
        out.version = ClassFile.JAVA_5_VERSION;
        out.entry(code -> {
            Label subroutine = code.newLabel(), end = code.newLabel();
            repeat(n, i -> code.with(DiscontinuedInstruction.JsrInstruction.of(subroutine)));
            Extremes.step(code.goto_(end).labelBinding(subroutine).astore(1));
            code.with(DiscontinuedInstruction.RetInstruction.of(1)).labelBinding(end);
        });
    }
}
