// Commons Math solving a linear program, an orbit, an eigenproblem and a clustering: floating point behind accessors.
// packages: libcommons-math3-java
// jars: commons-math3.jar
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.ml.clustering.DoublePoint;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.optim.linear.LinearConstraint;
import org.apache.commons.math3.optim.linear.LinearConstraintSet;
import org.apache.commons.math3.optim.linear.LinearObjectiveFunction;
import org.apache.commons.math3.optim.linear.NonNegativeConstraint;
import org.apache.commons.math3.optim.linear.Relationship;
import org.apache.commons.math3.optim.linear.SimplexSolver;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.random.Well19937c;

public final class MathFit implements LongSupplier {
    private static final int PRODUCTS = 220;
    private static final int RESOURCES = 160;
    private static final int SENSORS = 130;
    private static final int POINTS = 4000;

    static final class Orbit implements FirstOrderDifferentialEquations {
        @Override
        public int getDimension() {
            return 4;
        }

        @Override
        public void computeDerivatives(double time, double[] state, double[] change) {
            double square = state[0] * state[0] + state[1] * state[1];
            double pull = -1 / (square * Math.sqrt(square));
            change[0] = state[2];
            change[1] = state[3];
            change[2] = pull * state[0];
            change[3] = pull * state[1];
        }
    }

    private final Random random = new Random(205);
    private final LinearObjectiveFunction profit = new LinearObjectiveFunction(numbers(PRODUCTS), 0);
    private final List<LinearConstraint> limits = new ArrayList<>();
    private final List<DoublePoint> points = new ArrayList<>();
    private final double[][] readings = new double[SENSORS][];

    public MathFit() {
        for (int i = 0; i < RESOURCES; i++) {
            limits.add(new LinearConstraint(numbers(PRODUCTS), Relationship.LEQ, 50 + random.nextInt(9)));
        }
        for (int i = 0; i < POINTS; i++) {
            points.add(new DoublePoint(numbers(6)));
        }
        for (int i = 0; i < SENSORS; i++) {
            readings[i] = numbers(SENSORS);
        }
    }

    private double[] numbers(int count) {
        double[] numbers = new double[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = random.nextDouble();
        }
        return numbers;
    }

    @Override
    public long getAsLong() {
        double best = new SimplexSolver().optimize(profit, new LinearConstraintSet(limits), GoalType.MAXIMIZE,
            new NonNegativeConstraint(true)).getValue();
        double[] state = {0.6, 0, 0, 1.5};
        new DormandPrince853Integrator(1e-9, 1, 1e-11, 1e-11).integrate(new Orbit(), 0, state, 1500, state);
        RealMatrix matrix = MatrixUtils.createRealMatrix(readings);
        double largest = new EigenDecomposition(matrix.multiply(matrix.transpose())).getRealEigenvalue(0);
        int nearest = new KMeansPlusPlusClusterer<DoublePoint>(12, 25, new EuclideanDistance(), new Well19937c(5))
            .cluster(points).get(0).getPoints().size();
        return ((Math.round(best * 1e3) * 31 + Math.round(state[0] * 1e3)) * 31 + Math.round(largest)) * 31 + nearest;
    }
}
