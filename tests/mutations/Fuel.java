import java.lang.classfile.*;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.*;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.*;

/**
 * Makes mutants end. A specimen calls burn(), which throws once the fuel is gone, on entry, at each loop header and in
 * each handler; and its handlers lie after their ranges. A mutant is run only if all that is still so.
 */
public final class Fuel {
    private static final Error EMPTY = new Error("out of fuel");
    private static int left;

    public static void burn() {
        if (left == 0) throw EMPTY;
        left--;
    }

    static void fill() { left = 500; }

    private static CodeBuilder emitBurn(CodeBuilder code) { return code.invokestatic(ClassDesc.of("Fuel"), "burn", ConstantDescs.MTD_void); }

    /** The positions that need a call, and those that have one. */
    private record Stations(Set<Integer> needed, Set<Integer> present) {}

    private static List<Label> targets(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> List.of(branch.target());
            case DiscontinuedInstruction.JsrInstruction jsr -> List.of(jsr.target());
            case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
            default -> List.of();
        };
    }

    private static List<Label> targets(List<SwitchCase> cases, Label otherwise) {
        List<Label> labels = new ArrayList<>(List.of(otherwise));
        cases.forEach(each -> labels.add(each.target()));
        return labels;
    }

    private static Stations stations(CodeAttribute code) {
        Stations stations = new Stations(new HashSet<>(Set.of(0)), new HashSet<>());
        code.exceptionHandlers().forEach(entry -> stations.needed.add(code.labelToBci(entry.handler())));
        int bci = 0;
        for (CodeElement element : code) {
            if (!(element instanceof Instruction instruction)) continue;
            if (instruction instanceof InvokeInstruction call && call.opcode() == Opcode.INVOKESTATIC
                    && call.owner().name().equalsString("Fuel") && call.name().equalsString("burn"))
                stations.present.add(bci);
            for (Label target : targets(instruction))
                if (code.labelToBci(target) <= bci) stations.needed.add(code.labelToBci(target));
            bci += instruction.sizeInBytes();
        }
        return stations;
    }

    private static boolean leadsForward(CodeAttribute code, ExceptionCatch entry) {
        return code.labelToBci(entry.handler()) >= code.labelToBci(entry.tryEnd());
    }

    private static void meter(CodeAttribute code, CodeBuilder out) {
        Set<Integer> needed = stations(code).needed;
        int bci = 0;
        for (CodeElement element : code) {
            if (element instanceof ExceptionCatch entry && !leadsForward(code, entry)) continue;
            if (element instanceof Instruction instruction) {
                if (needed.contains(bci)) emitBurn(out);
                bci += instruction.sizeInBytes();
            }
            out.with(element);
        }
    }

    static byte[] meter(ClassFile format, byte[] bytes) {
        return format.transformClass(format.parse(bytes), ClassTransform.transformingMethods((method, element) -> {
            if (element instanceof CodeAttribute code) method.withCode(out -> meter(code, out));
            else method.with(element);
        }));
    }

    static boolean isMetered(byte[] bytes) {
        try {
            for (MethodModel method : ClassFile.of(ClassFile.DebugElementsOption.DROP_DEBUG).parse(bytes).methods()) {
                if (!(method.code().orElse(null) instanceof CodeAttribute code)) continue;
                Stations stations = stations(code);
                if (!stations.present.containsAll(stations.needed)
                        || !code.exceptionHandlers().stream().allMatch(entry -> leadsForward(code, entry)))
                    return false;
            }
            return true;
        } catch (RuntimeException unreadable) {
            return false;
        }
    }
}
