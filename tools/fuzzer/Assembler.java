import static java.lang.constant.ConstantDescs.*;

import java.io.IOException;
import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

/**
 * Turns the text of a bytecode program into a subclass of Harness. A line is `method NAME KIND LOCAL KIND LOCAL... {`,
 * for a static method that returns an int, or an instruction of the JVMS with names for operands, or one of:
 *
 * <pre>
 * label NAME                  catch START END HANDLER CLASS       (CLASS may be `any`)
 * ldc KIND VALUE              switch DEFAULT LABEL...             (for the keys 0, 1...)
 * </pre>
 *
 * A local's name stands for two slots of its own, so it can hold any kind. Members are `Class.name`, or `name` for
 * those of the program and of Harness.
 */
final class Assembler {
    private static final ClassDesc HARNESS = ClassDesc.of("Harness");

    private final ClassDesc self;
    private final Map<String, MethodTypeDesc> methods;
    private final CodeBuilder code;
    private final Map<String, Label> labels = new HashMap<>();
    private final Map<String, Integer> slots = new HashMap<>();

    private Assembler(ClassDesc self, Map<String, MethodTypeDesc> methods, CodeBuilder code) {
        this.self = self;
        this.methods = methods;
        this.code = code;
    }

    static Map<String, String> assemble(List<Program> programs, Path folder) throws IOException {
        Map<String, String> errors = new HashMap<>();
        for (Program program : programs) {
            try {
                byte[] bytes = assemble(program);
                List<VerifyError> faults = ClassFile.of().verify(bytes);
                if (!faults.isEmpty()) throw faults.getFirst();
                Files.write(folder.resolve(program.name() + ".class"), bytes);
            } catch (IllegalArgumentException | IllegalStateException | VerifyError e) {
                errors.put(program.name(), e.toString().lines().findFirst().orElseThrow());
            }
        }
        return errors;
    }

    private static byte[] assemble(Program program) {
        ClassDesc self = ClassDesc.of(program.name());
        Map<String, MethodTypeDesc> methods = new HashMap<>();
        List<List<String[]>> bodies = new ArrayList<>();
        for (String line : program.text().split("\n")) {
            String[] words = line.replaceAll("[;{}]", "").strip().split(" +");
            if (words[0].equals("method")) bodies.add(new ArrayList<>());
            if (!words[0].isEmpty()) bodies.getLast().add(words);
        }
        return ClassFile.of().build(self, builder -> {
            builder.withSuperclass(HARNESS);
            for (List<String[]> body : bodies) {
                String[] head = body.getFirst();
                methods.put(head[1], type(head));
                builder.withMethodBody(head[1], type(head), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                       code -> new Assembler(self, methods, code).method(body));
            }
        });
    }

    private static TypeKind kind(String word) {
        return TypeKind.valueOf(word.toUpperCase());
    }

    private static MethodTypeDesc type(String[] head) {
        if (head[1].equals("main")) return MethodTypeDesc.of(CD_void, CD_String.arrayType());
        List<ClassDesc> parameters = new ArrayList<>();
        for (int i = 2; i < head.length; i += 2) parameters.add(kind(head[i]).upperBound());
        return MethodTypeDesc.of(CD_int, parameters);
    }

    private void method(List<String[]> body) {
        String[] head = body.getFirst();
        for (int i = 2; i < head.length; i += 2)
            code.loadLocal(kind(head[i]), code.parameterSlot(i / 2 - 1)).storeLocal(kind(head[i]), slot(head[i + 1]));
        for (String[] words : body.subList(1, body.size())) {
            switch (words[0]) {
                case "label" -> code.labelBinding(label(words[1]));
                case "catch" -> code.exceptionCatch(label(words[1]), label(words[2]), label(words[3]),
                    Optional.of(words[4]).filter(name -> !name.equals("any")).map(name -> code.constantPool().classEntry(describe(name))));
                case "ldc" -> code.loadConstant(constant(kind(words[1]), words[2]));
                case "switch" -> {
                    List<SwitchCase> cases = new ArrayList<>();
                    for (int i = 2; i < words.length; i++) cases.add(SwitchCase.of(i - 2, label(words[i])));
                    if (cases.size() > 2) code.tableswitch(label(words[1]), cases);
                    else code.lookupswitch(label(words[1]), cases);
                }
                default -> instruction(Opcode.valueOf(words[0].toUpperCase()), words);
            }
        }
    }

    private static ConstantDesc constant(TypeKind kind, String text) {
        if (kind == TypeKind.INT) return Integer.valueOf(text);
        if (kind == TypeKind.LONG) return Long.valueOf(text);
        if (kind == TypeKind.FLOAT) return Float.valueOf(text);
        return Double.valueOf(text);
    }

    private void instruction(Opcode op, String[] words) {
        switch (op.kind()) {
            case LOAD -> code.loadLocal(LoadInstruction.of(op, 0).typeKind(), slot(words[1]));
            case STORE -> code.storeLocal(StoreInstruction.of(op, 0).typeKind(), slot(words[1]));
            case INCREMENT -> code.iinc(slot(words[1]), Integer.parseInt(words[2]));
            case BRANCH -> code.branch(op, label(words[1]));
            case CONSTANT -> code.with(ConstantInstruction.ofIntrinsic(op));
            case OPERATOR -> code.with(OperatorInstruction.of(op));
            case CONVERT -> code.with(ConvertInstruction.of(op));
            case STACK -> code.with(StackInstruction.of(op));
            case ARRAY_LOAD -> code.with(ArrayLoadInstruction.of(op));
            case ARRAY_STORE -> code.with(ArrayStoreInstruction.of(op));
            case MONITOR -> code.with(MonitorInstruction.of(op));
            case RETURN -> code.with(ReturnInstruction.of(op));
            case THROW_EXCEPTION -> code.athrow();
            case NEW_OBJECT -> code.new_(describe(words[1]));
            case NEW_PRIMITIVE_ARRAY -> code.newarray(kind(words[1]));
            case TYPE_CHECK -> code.with(TypeCheckInstruction.of(op, code.constantPool().classEntry(describe(words[1]))));
            case FIELD_ACCESS -> field(op, words[1]);
            case INVOKE -> invoke(op, words[1]);
            default -> throw new IllegalArgumentException("no syntax for " + op);
        }
    }

    private void field(Opcode op, String member) {
        Field field = Stream.of(owner(member).getFields()).filter(f -> f.getName().equals(name(member))).findAny().orElseThrow();
        code.fieldAccess(op, describe(owner(member)), field.getName(), describe(field.getType()));
    }

    /** Of overloads, this takes the one whose descriptor sorts first. */
    private void invoke(Opcode op, String member) {
        if (methods.containsKey(member)) {
            code.invokestatic(self, member, methods.get(member));
            return;
        }
        Class<?> owner = owner(member);
        Stream<? extends Executable> found = name(member).equals(INIT_NAME) ? Stream.of(owner.getDeclaredConstructors())
            : Stream.of(owner.getDeclaredMethods()).filter(method -> method.getName().equals(name(member)));
        String descriptor = found.map(target -> MethodType.methodType(
                target instanceof java.lang.reflect.Method method ? method.getReturnType() : void.class, target.getParameterTypes()).descriptorString())
            .sorted().findFirst().orElseThrow(() -> new IllegalArgumentException("no method " + member));
        code.invoke(op, describe(owner), name(member), MethodTypeDesc.ofDescriptor(descriptor), owner.isInterface());
    }

    private static String name(String member) {
        return member.substring(member.indexOf('.') + 1);
    }

    private static Class<?> owner(String member) {
        return find(member.contains(".") ? member.substring(0, member.indexOf('.')) : "Harness");
    }

    private static Class<?> find(String name) {
        for (String prefix : List.of("", "Model$", "java.lang.")) {
            try {
                return Class.forName(prefix + name, false, Assembler.class.getClassLoader());
            } catch (ClassNotFoundException _) {
                // The next prefix may find it.
            }
        }
        throw new IllegalArgumentException("no class " + name);
    }

    private static ClassDesc describe(String name) {
        return describe(find(name));
    }

    private static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, _ -> code.newLabel());
    }

    private int slot(String name) {
        return slots.computeIfAbsent(name, _ -> code.allocateLocal(TypeKind.LONG));
    }
}
