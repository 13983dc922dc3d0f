// Exceptions: checks forms, of which some are refused by our own exceptions, by the JDK's, and by the VM's.
import java.util.Random;
import java.util.function.LongSupplier;

public final class Validation implements LongSupplier {
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;
        final int code;

        Refused(String reason, int code) {
            super(reason);
            this.code = code;
        }
    }

    record Form(String age, int plan, int people) {}

    private static final int[] PRICES = {900, 1500, 2400, 4000};
    private final Form[] forms = new Form[40_000];
    private int checked;

    public Validation() {
        Random random = new Random(18);
        for (int i = 0; i < forms.length; i++) {
            String age = random.nextInt(20) == 0 ? "unknown" : Integer.toString(random.nextInt(100));
            forms[i] = new Form(age, random.nextInt(20) == 0 ? 7 : random.nextInt(PRICES.length), random.nextInt(12));
        }
    }

    private static int age(Form form) throws Refused {
        int age;
        try {
            age = Integer.parseInt(form.age());
        } catch (NumberFormatException e) {
            throw new Refused("age is not a number", 1);
        }
        if (age < 18) {
            throw new Refused("too young", 2);
        }
        return age;
    }

    private int price(Form form) throws Refused {
        try {
            return (PRICES[form.plan()] + age(form) * 3) / form.people();
        } finally {
            checked++;
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        checked = 0;
        for (Form form : forms) {
            try {
                sum += price(form);
            } catch (Refused e) {
                sum = sum * 31 + e.code + e.getMessage().length();
            } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
                sum -= 7;
            }
        }
        return sum + checked;
    }
}
