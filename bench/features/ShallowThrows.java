// Exceptions, small: thrown near their handlers, by a validator, by the library and by failed checks.
import java.util.function.LongSupplier;

public final class ShallowThrows implements LongSupplier {
    static final class Rejected extends Exception {
        final int code;

        Rejected(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    private static final Rejected EMPTY = new Rejected(-1);
    private final String[] fields = {"12", "x7", "", "345", null, "-8", "99999999999", "7", "61", "5"};
    private final int[] prices = new int[50];
    private long finished;

    private static int validate(String field) throws Rejected {
        if (field.isEmpty()) {
            throw EMPTY;
        }
        int value = Integer.parseInt(field);
        if (value < 0) {
            throw new Rejected(value);
        }
        if (value > 100) {
            throw new IllegalArgumentException("too large");
        }
        return value;
    }

    private int priceOf(int item) {
        try {
            return prices[item] + 100 / (item - 5);
        } finally {
            finished++;
        }
    }

    @Override
    public long getAsLong() {
        long sum = finished = 0;
        for (int i = 0; i < 50_000; i++) {
            try {
                sum += priceOf(validate(fields[i % fields.length]));
            } catch (Rejected e) {
                sum += e.code;
            } catch (IllegalArgumentException e) {
                sum += e.getMessage().length();
            } catch (RuntimeException e) {
                sum += e.getClass().getName().length();
            }
        }
        return sum * 31 + finished;
    }
}
