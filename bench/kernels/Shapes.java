// Polymorphism: interface calls on four classes, and type tests, over a mixed list.
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

public final class Shapes implements LongSupplier {
    interface Shape {
        double area();

        double perimeter();

        default boolean isCompact() {
            return perimeter() * perimeter() < 18 * area();
        }
    }

    interface Cornered {
        int corners();
    }

    record Circle(double radius) implements Shape {
        public double area() { return Math.PI * radius * radius; }
        public double perimeter() { return 2 * Math.PI * radius; }
    }

    record Square(double side) implements Shape, Cornered {
        public double area() { return side * side; }
        public double perimeter() { return 4 * side; }
        public int corners() { return 4; }
    }

    record Rectangle(double width, double height) implements Shape, Cornered {
        public double area() { return width * height; }
        public double perimeter() { return 2 * (width + height); }
        public int corners() { return 4; }
    }

    record RightTriangle(double base, double height) implements Shape, Cornered {
        public double area() { return base * height / 2; }
        public double perimeter() { return base + height + Math.sqrt(base * base + height * height); }
        public int corners() { return 3; }
    }

    private final List<Shape> shapes = new ArrayList<>();

    public Shapes() {
        Random random = new Random(2);
        for (int i = 0; i < 2000; i++) {
            double a = 1 + random.nextInt(50);
            double b = 1 + random.nextInt(50);
            shapes.add(switch (random.nextInt(4)) {
                case 0 -> new Circle(a);
                case 1 -> new Square(a);
                case 2 -> new Rectangle(a, b);
                default -> new RightTriangle(a, b);
            });
        }
    }

    private long survey() {
        double area = 0;
        int compact = 0;
        int corners = 0;
        for (Shape shape : shapes) {
            area += shape.area();
            if (shape.isCompact()) {
                compact++;
            }
            if (shape instanceof Cornered cornered) {
                corners += cornered.corners();
            }
        }
        return (long) area + compact * 31L + corners;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 300; round++) {
            sum = sum * 3 + survey();
        }
        return sum;
    }
}
