// Numeric loops: multiplies matrices, and diffuses heat over a flat grid.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Matrices implements LongSupplier {
    private final double[][] left = randomMatrix(200, 12);
    private final double[][] right = randomMatrix(200, 13);
    private int width = 250;
    private int height = 160;

    private static double[][] randomMatrix(int size, long seed) {
        Random random = new Random(seed);
        double[][] matrix = new double[size][];
        for (int i = 0; i < size; i++) {
            matrix[i] = random.doubles(size).toArray();
        }
        return matrix;
    }

    private static double[][] multiply(double[][] a, double[][] b) {
        int n = a.length;
        double[][] product = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++) {
                double factor = a[i][k];
                for (int j = 0; j < n; j++) {
                    product[i][j] += factor * b[k][j];
                }
            }
        }
        return product;
    }

    private void diffuse(float[] from, float[] to) {
        for (int y = 1; y < height - 1; y++) {
            for (int x = 1; x < width - 1; x++) {
                int at = y * width + x;
                to[at] = 0.6f * from[at] + 0.1f * (from[at - 1] + from[at + 1] + from[at - width] + from[at + width]);
            }
        }
    }

    @Override
    public long getAsLong() {
        double[][] product = multiply(multiply(left, right), left);
        double trace = 0;
        for (int i = 0; i < product.length; i++) {
            trace += product[i][i];
        }
        float[] grid = new float[width * height];
        for (int i = 0; i < grid.length; i++) {
            grid[i] = 20 + i % 97;
        }
        float[] next = grid.clone();
        for (int step = 0; step < 60; step++) {
            diffuse(grid, next);
            diffuse(next, grid);
        }
        return (long) trace + Float.floatToIntBits(grid[grid.length / 2 + width / 2]);
    }
}
