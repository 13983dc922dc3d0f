// Seeded random methods that keep values on the operand stack across stores, branches, loops, calls and collections,
// as javac never does. The sums are HotSpot's.
import static java.lang.classfile.TypeKind.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.*;

public class RandomBytecode {
    static final ClassDesc SELF = ClassDesc.of("RandomBytecode");
    static final TypeKind[] KINDS = {INT, INT, LONG, DOUBLE, REFERENCE};
    static final int[] LOCALS = {0, 1, 2, 4, 6}; // the first of each kind is a parameter
    static final int SECOND_SET = 7, COUNTERS = 14;
    static long sum;
    static int calls;

    static void note(int value) { sum = sum * 31 + value; }
    static void note(long value) { sum = sum * 37 + value; }
    static void note(double value) { note(Double.doubleToLongBits(value)); }
    static void note(Object value) { note(Objects.hashCode(value)); }

    static Object box(int value) {
        if (++calls % 2000 == 0) System.gc();
        return List.of(value);
    }

    final Random random;
    final CodeBuilder code;
    final List<TypeKind> stack = new ArrayList<>();

    RandomBytecode(Random random, CodeBuilder code) {
        this.random = random;
        this.code = code;
    }

    int localOf(TypeKind kind) {
        int index = kind == INT ? random.nextInt(2) : Arrays.asList(KINDS).indexOf(kind);
        return LOCALS[index] + random.nextInt(2) * SECOND_SET;
    }

    void push(TypeKind kind) {
        stack.add(kind);
        if (random.nextInt(3) > 0) code.loadLocal(kind, localOf(kind));
        else if (kind == INT) code.loadConstant(random.nextInt(9) - 2);
        else if (kind == LONG) code.loadConstant(random.nextLong() >> random.nextInt(64));
        else if (kind == DOUBLE) code.loadConstant(random.nextInt(9) / 2.0);
        else code.aconst_null();
    }

    void consume() {
        TypeKind kind = stack.removeLast();
        code.invokestatic(SELF, "note", MethodTypeDesc.of(CD_void, kind.upperBound()));
    }

    void require(TypeKind... kinds) {
        if (stack.size() < kinds.length || !stack.subList(stack.size() - kinds.length, stack.size()).equals(List.of(kinds)))
            for (TypeKind kind : kinds) push(kind);
    }

    void apply(Opcode opcode, TypeKind result, TypeKind... operands) {
        require(operands);
        code.with(java.lang.classfile.instruction.OperatorInstruction.of(opcode));
        stack.subList(stack.size() - operands.length, stack.size()).clear();
        stack.add(result);
    }

    /** The position below `from` that is this many words down, or -1 if a value straddles it. */
    int below(int from, int words) {
        while (words > 0 && from > 0) words -= stack.get(--from).slotSize();
        return words == 0 ? from : -1;
    }

    void shuffle() {
        int words = 1 + random.nextInt(2), skipped = random.nextInt(4);
        int start = below(stack.size(), words), place = start < 0 ? -1 : below(start, skipped == 3 ? 1 : skipped);
        if (place < 0 || skipped == 3 && words == 2) return;
        if (skipped == 3) {
            code.swap();
            Collections.swap(stack, start, place);
            return;
        }
        Opcode[] dups = {Opcode.DUP, Opcode.DUP_X1, Opcode.DUP_X2, Opcode.DUP2, Opcode.DUP2_X1, Opcode.DUP2_X2};
        code.with(java.lang.classfile.instruction.StackInstruction.of(dups[(words - 1) * 3 + skipped]));
        stack.addAll(place, List.copyOf(stack.subList(start, stack.size())));
    }

    /** Random code that leaves the same kinds on the stack as it found. */
    void balanced(int depth) {
        List<TypeKind> wanted = List.copyOf(stack);
        for (int i = random.nextInt(8); i > 0; i--) step(depth + 1);
        while (stack.size() > wanted.size() || !stack.equals(wanted.subList(0, stack.size()))) consume();
        while (stack.size() < wanted.size()) push(wanted.get(stack.size()));
    }

    void branch(int depth) {
        Label other = code.newLabel(), end = code.newLabel();
        switch (random.nextInt(4)) {
            case 0 -> { require(INT, INT); stack.removeLast(); code.if_icmplt(other); }
            case 1 -> { apply(Opcode.LCMP, INT, LONG, LONG); code.ifge(other); }
            case 2 -> { require(REFERENCE); code.ifnull(other); }
            default -> {
                require(INT);
                Label first = code.newLabel();
                code.lookupswitch(first, List.of(java.lang.classfile.instruction.SwitchCase.of(1, other))).labelBinding(first);
            }
        }
        stack.removeLast();
        balanced(depth);
        code.goto_(end).labelBinding(other);
        balanced(depth);
        code.labelBinding(end);
    }

    void loop(int depth) {
        code.iconst_2().istore(COUNTERS + depth);
        Label top = code.newBoundLabel();
        balanced(depth);
        code.iinc(COUNTERS + depth, -1).iload(COUNTERS + depth).ifgt(top);
    }

    /** The handler must see the local as it was before the division that was to replace it. */
    void guardedDivision() {
        List<TypeKind> wanted = List.copyOf(stack);
        Label start = code.newBoundLabel(), handler = code.newLabel(), end = code.newLabel();
        code.iload(localOf(INT)).iload(localOf(INT)).iconst_1().iand().idiv().istore(localOf(INT)).goto_(end);
        code.labelBinding(handler).pop();
        stack.clear();
        wanted.forEach(this::push);
        code.labelBinding(end).exceptionCatchAll(start, handler, handler);
    }

    void step(int depth) {
        switch (stack.size() > 8 ? 0 : stack.isEmpty() ? 1 : random.nextInt(depth < 3 ? 16 : 14)) {
            case 0 -> consume();
            case 1, 2 -> push(KINDS[random.nextInt(KINDS.length)]);
            case 3, 4 -> code.storeLocal(stack.getLast(), localOf(stack.removeLast()));
            case 5, 6, 7 -> shuffle();
            case 8 -> code.iinc(localOf(INT), 3);
            case 9 -> apply(new Opcode[] {Opcode.IADD, Opcode.ISUB, Opcode.IMUL, Opcode.ISHL}[random.nextInt(4)], INT, INT, INT);
            case 10 -> apply(random.nextBoolean() ? Opcode.LSUB : Opcode.LXOR, LONG, LONG, LONG);
            case 11 -> apply(Opcode.DSUB, DOUBLE, DOUBLE, DOUBLE);
            case 12 -> {
                require(INT);
                code.invokestatic(SELF, "box", MethodTypeDesc.of(CD_Object, CD_int));
                stack.set(stack.size() - 1, REFERENCE);
            }
            case 13 -> guardedDivision();
            case 14 -> branch(depth);
            default -> loop(depth);
        }
    }

    void method() {
        for (int i = 0; i < KINDS.length; i++) code.loadLocal(KINDS[i], LOCALS[i]).storeLocal(KINDS[i], LOCALS[i] + SECOND_SET);
        for (int i = 0; i < 40; i++) step(0);
        for (int i = 0; i < 8; i++) push(KINDS[i % KINDS.length]);
        while (!stack.isEmpty()) consume();
        code.return_();
    }

    public static void main(String[] args) throws Throwable {
        MethodType type = MethodType.methodType(void.class, int.class, int.class, long.class, double.class, Object.class);
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 4;
        for (int seed = 0; seed < (args.length > 0 ? Integer.parseInt(args[0]) : 10); seed++) {
            Random random = new Random(seed);
            byte[] bytes = ClassFile.of().build(ClassDesc.of("Generated"), c -> {
                for (int i = 0; i < 50; i++)
                    c.withMethodBody("m" + i, type.describeConstable().get(), ClassFile.ACC_STATIC,
                                     code -> new RandomBytecode(random, code).method());
            });
            MethodHandles.Lookup lookup = MethodHandles.lookup().defineHiddenClass(bytes, true);
            for (int i = 0; i < 50; i++) {
                MethodHandle method = lookup.findStatic(lookup.lookupClass(), "m" + i, type);
                for (int round = 0; round < rounds; round++) method.invokeExact(round, i - round, 5L << i, 0.5, box(i));
            }
            System.out.println(seed + ": " + sum);
        }
    }
}
