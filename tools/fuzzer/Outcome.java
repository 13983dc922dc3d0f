import java.util.*;
import java.util.regex.*;

/** What one program did in one mode, gathered from the VM's output. */
final class Outcome {
    /** What the compiler's log can show that a program has reached. */
    enum Milestone { TIER3, TIER4, OSR, DEOPTIMIZATION, RECOMPILE }

    private static final Pattern LOG_LINE = Pattern.compile(" *\\d+ +\\d+ ([%s!bn ]{5}) (\\d) +(\\S+::\\S+(?: @ \\d+)?) \\(\\d+ bytes\\)(.*)");
    private static final int MOST_COMPLAINTS = 40;

    String result;
    /** Any output that is neither the result nor the log, and how the VM ended if it did not finish. */
    final List<String> complaints = new ArrayList<>();
    final Set<Milestone> milestones = EnumSet.noneOf(Milestone.class);
    int compiles;
    private final Set<String> compiled = new HashSet<>();

    void read(String line) {
        Matcher log = LOG_LINE.matcher(line);
        if (line.startsWith("result ")) result = line;
        else if (!log.matches()) complain(line);
        else if (log.group(4).contains("deoptimized")) milestones.add(Milestone.DEOPTIMIZATION);
        else if (log.group(4).contains("COMPILE SKIPPED")) complain(log.group(4).strip());
        else if (log.group(4).isEmpty()) {
            compiles++;
            milestones.add(log.group(2).equals("4") ? Milestone.TIER4 : Milestone.TIER3);
            if (log.group(1).contains("%")) milestones.add(Milestone.OSR);
            if (!compiled.add(log.group(2) + log.group(3))) milestones.add(Milestone.RECOMPILE);
        }
    }

    void complain(String line) {
        if (!line.isBlank() && complaints.size() < MOST_COMPLAINTS) complaints.add(line);
    }

    boolean isClean() {
        return result != null && complaints.isEmpty();
    }

    /** Null if this agrees with the reference. Free of numbers, so that it stays the same while a program shrinks. */
    String fault(Outcome reference) {
        if (!complaints.isEmpty()) return complaints.getFirst().replaceAll("Seed\\w+|0x\\p{XDigit}+|\\d+", "#");
        return reference.result.equals(result) ? null : "wrong result";
    }
}
