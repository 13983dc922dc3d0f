// Allocation: a small ray caster written with immutable vectors and optional hits.
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongSupplier;

public final class Rays implements LongSupplier {
    record Vector(double x, double y, double z) {
        Vector plus(Vector o) { return new Vector(x + o.x, y + o.y, z + o.z); }
        Vector minus(Vector o) { return new Vector(x - o.x, y - o.y, z - o.z); }
        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }
        double dot(Vector o) { return x * o.x + y * o.y + z * o.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(Sphere sphere, double distance) {}

    record Sphere(Vector centre, double radius, Vector colour) {
        Optional<Hit> intersect(Ray ray) {
            Vector toCentre = centre.minus(ray.origin());
            double along = toCentre.dot(ray.direction());
            double gap = radius * radius - toCentre.dot(toCentre) + along * along;
            if (gap < 0 || along < 0) {
                return Optional.empty();
            }
            return Optional.of(new Hit(this, along - Math.sqrt(gap)));
        }
    }

    private static final int SIZE = 320;
    private static final Vector SKY = new Vector(0.2, 0.3, 0.6);
    private static final Vector LIGHT = new Vector(1, 2, -1).unit();
    private final List<Sphere> scene = new ArrayList<>();

    public Rays() {
        Random random = new Random(11);
        for (int i = 0; i < 12; i++) {
            Vector centre = new Vector(random.nextDouble(-4, 4), random.nextDouble(-4, 4), random.nextDouble(6, 12));
            scene.add(new Sphere(centre, 1.2, new Vector(random.nextDouble(), random.nextDouble(), random.nextDouble())));
        }
    }

    private Hit nearest(Ray ray) {
        Hit best = null;
        for (Sphere sphere : scene) {
            Optional<Hit> hit = sphere.intersect(ray);
            if (hit.isPresent() && (best == null || hit.get().distance() < best.distance())) {
                best = hit.get();
            }
        }
        return best;
    }

    private Vector trace(Ray ray) {
        Vector colour = new Vector(0, 0, 0);
        double weight = 1;
        for (int bounce = 0; bounce < 3; bounce++, weight /= 2) {
            Hit hit = nearest(ray);
            if (hit == null) {
                return colour.plus(SKY.times(weight));
            }
            Vector point = ray.at(hit.distance());
            Vector normal = point.minus(hit.sphere().centre()).unit();
            colour = colour.plus(hit.sphere().colour().times(weight * Math.max(0, normal.dot(LIGHT))));
            ray = new Ray(point, ray.direction().minus(normal.times(2 * ray.direction().dot(normal))));
        }
        return colour;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                Vector direction = new Vector((double) x / SIZE - 0.5, (double) y / SIZE - 0.5, 1).unit();
                Vector colour = trace(new Ray(new Vector(0, 0, 0), direction));
                sum = sum * 31 + (int) (colour.x() * 255) + (int) (colour.y() * 255) + (int) (colour.z() * 255);
            }
        }
        return sum;
    }
}
