// Allocation: repayment schedules as immutable lists of BigDecimal amounts and dates.
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.function.LongSupplier;

public final class Loans implements LongSupplier {
    record Money(BigDecimal amount) {
        Money plus(Money other) { return new Money(amount.add(other.amount)); }
        Money minus(Money other) { return new Money(amount.subtract(other.amount)); }
        Money times(BigDecimal rate) { return new Money(amount.multiply(rate).setScale(2, RoundingMode.HALF_EVEN)); }
        boolean isPositive() { return amount.signum() > 0; }
    }

    record Payment(LocalDate due, Money interest, Money balance) {}

    record Chain<T>(T head, Chain<T> tail) {
        Chain<T> reversed() {
            Chain<T> result = null;
            for (Chain<T> link = this; link != null; link = link.tail) {
                result = new Chain<>(link.head, result);
            }
            return result;
        }
    }

    private static Chain<Payment> schedule(Money balance, BigDecimal rate, Money instalment, LocalDate due) {
        Chain<Payment> payments = null;
        while (balance.isPositive()) {
            Money interest = balance.times(rate);
            balance = balance.plus(interest).minus(instalment);
            due = due.plusMonths(1);
            payments = new Chain<>(new Payment(due, interest, balance), payments);
        }
        return payments.reversed();
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int loan = 0; loan < 1500; loan++) {
            Money paid = new Money(BigDecimal.ZERO);
            Chain<Payment> payments = schedule(new Money(BigDecimal.valueOf(10_000_000 + loan * 997L, 2)),
                    BigDecimal.valueOf(20 + loan % 25, 4), new Money(BigDecimal.valueOf(90_000, 2)),
                    LocalDate.of(2020, 1 + loan % 12, 1 + loan % 28));
            for (; payments != null; payments = payments.tail()) {
                paid = paid.plus(payments.head().interest());
                sum += payments.head().due().getDayOfWeek().getValue();
            }
            sum = sum * 31 + paid.amount().longValue();
        }
        return sum;
    }
}
