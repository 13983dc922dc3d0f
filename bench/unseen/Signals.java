// Numeric loops: filters a signal, transforms it, and clusters its frames.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Signals implements LongSupplier {
    private static final int FRAME = 16;
    private final double[] samples = new Random(24).doubles(1 << 15, -1, 1).toArray();
    private final double[] taps = new Random(25).doubles(32).toArray();

    private double[] filter() {
        double[] out = new double[samples.length];
        for (int i = taps.length; i < samples.length; i++) {
            double sum = 0;
            for (int k = 0; k < taps.length; k++) {
                sum += taps[k] * samples[i - k];
            }
            out[i] = sum;
        }
        return out;
    }

    private static void walshHadamard(double[] data) {
        for (int half = 1; half < data.length; half *= 2) {
            for (int start = 0; start < data.length; start += 2 * half) {
                for (int i = start; i < start + half; i++) {
                    double a = data[i];
                    double b = data[i + half];
                    data[i] = a + b;
                    data[i + half] = a - b;
                }
            }
        }
    }

    private static int nearest(double[] data, int frame, double[][] centres) {
        int best = 0;
        double least = Double.MAX_VALUE;
        for (int c = 0; c < centres.length; c++) {
            double distance = 0;
            for (int d = 0; d < FRAME; d++) {
                double gap = data[frame * FRAME + d] - centres[c][d];
                distance += gap * gap;
            }
            if (distance < least) {
                least = distance;
                best = c;
            }
        }
        return best;
    }

    private static long cluster(double[] data, int count) {
        double[][] centres = new double[count][FRAME];
        for (int c = 0; c < count; c++) {
            System.arraycopy(data, c * 40 * FRAME, centres[c], 0, FRAME);
        }
        long moves = 0;
        for (int round = 0; round < 20; round++) {
            double[][] sums = new double[count][FRAME];
            int[] members = new int[count];
            for (int frame = 0; frame < data.length / FRAME; frame++) {
                int c = nearest(data, frame, centres);
                members[c]++;
                moves += c;
                for (int d = 0; d < FRAME; d++) {
                    sums[c][d] += data[frame * FRAME + d];
                }
            }
            for (int c = 0; c < count; c++) {
                for (int d = 0; d < FRAME; d++) {
                    centres[c][d] = sums[c][d] / Math.max(1, members[c]);
                }
            }
        }
        return moves;
    }

    @Override
    public long getAsLong() {
        double[] signal = filter();
        for (int pass = 0; pass < 5; pass++) {
            walshHadamard(signal);
        }
        return cluster(signal, 12) + (long) (signal[77] / 1e6);
    }
}
