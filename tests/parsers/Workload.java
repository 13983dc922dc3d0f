import java.lang.reflect.Method;
import java.util.function.IntUnaryOperator;

/** Small methods with every kind of profile, whose records and cache entries are seeds. */
public class Workload implements Cloneable {
    public interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Line() implements Shape {
        public int area() {
            return 0;
        }
    }

    static final long SEED = 1L << 40;
    static final Shape[] SHAPES = {new Square(2), new Line(), new Square(3)};
    static int total;

    static int choose(int i, Object shape) {
        return switch (i % 5) {
            case 0 -> ((Shape) shape).area();
            case 1 -> shape instanceof Square square ? square.side() : 1;
            case 2 -> new int[i & 3].length;
            case 7 -> ("never " + i).length();
            default -> (int) (SEED >> i);
        };
    }

    static synchronized int divide(int i) {
        try {
            return 100 / (i & 63);
        } catch (ArithmeticException e) {
            return 0;
        } catch (IllegalStateException never) {
            throw new AssertionError(never);
        }
    }

    static int reflect(Method method, int i) throws Exception {
        return (Integer) method.invoke(SHAPES[i & 2]);
    }

    static int loop(IntUnaryOperator step) {
        int sum = 0;
        for (int i = 0; i < 20000; i++)
            sum += step.applyAsInt(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Method area = Square.class.getMethod("area");
        total = loop(i -> choose(i, SHAPES[i % 3]));
        for (int i = 0; i < 5000; i++)
            total += divide(i) + reflect(area, i);
    }
}
