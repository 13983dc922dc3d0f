// Sat4j: decides random 3-SAT formulas near the threshold where they are hardest.
// packages: sat4j
// jars: org.ow2.sat4j.core.jar
import java.util.Random;
import java.util.function.LongSupplier;
import org.sat4j.core.VecInt;
import org.sat4j.minisat.SolverFactory;
import org.sat4j.specs.ContradictionException;
import org.sat4j.specs.ISolver;
import org.sat4j.specs.TimeoutException;

public final class Sat4jSolve implements LongSupplier {
    private static final int FORMULAS = 8;
    private static final int VARIABLES = 120;
    private static final int CLAUSES = 510;

    private static boolean isSatisfiable(Random random) throws TimeoutException {
        ISolver solver = SolverFactory.newDefault();
        solver.setTimeoutOnConflicts(Integer.MAX_VALUE); // a limit in seconds would start a timer thread
        solver.newVar(VARIABLES);
        try {
            for (int i = 0; i < CLAUSES; i++) {
                VecInt clause = new VecInt();
                for (int k = 0; k < 3; k++) {
                    clause.push((1 + random.nextInt(VARIABLES)) * (random.nextBoolean() ? 1 : -1));
                }
                solver.addClause(clause);
            }
        } catch (ContradictionException e) {
            return false;
        }
        return solver.isSatisfiable();
    }

    @Override
    public long getAsLong() {
        Random random = new Random(17);
        long answers = 1;
        try {
            for (int i = 0; i < FORMULAS; i++) {
                answers = 2 * answers + (isSatisfiable(random) ? 1 : 0);
            }
        } catch (TimeoutException e) {
            throw new IllegalStateException(e);
        }
        return answers;
    }
}
