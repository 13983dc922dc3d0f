import java.util.Random;

/** A shop's pricing engine. Every rule is a flat discount until, in mid-run, a promotion brings a new kind of rule. */
public class Checkout {
    public static class Discount {
        long apply(long cents, int quantity) {
            return cents * quantity * 95 / 100;
        }
    }

    public static class ThreeForTwo extends Discount {
        @Override
        long apply(long cents, int quantity) {
            return cents * (quantity - quantity / 3);
        }
    }

    static final class Line {
        long cents;
        int quantity;
        Discount discount = new Discount();
    }

    static long total(Line[] basket) {
        long sum = 0;
        for (Line line : basket) sum += line.discount.apply(line.cents, line.quantity);
        return sum;
    }

    static void trade(Line[] basket, int rounds) {
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime(), now, baskets = 0, cents = 0;
            do {
                for (int i = 0; i < 100; i++, baskets++) cents += total(basket);
            } while ((now = System.nanoTime()) - start < 500_000_000);
            System.out.println("> " + cents / baskets + " cents a basket, " + (now - start) / baskets + " ns each");
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Random random = new Random(1);
        Line[] basket = new Line[40];
        for (int i = 0; i < basket.length; i++) {
            basket[i] = new Line();
            basket[i].cents = 50 + random.nextInt(2000);
            basket[i].quantity = 1 + random.nextInt(6);
        }

        System.out.println("> Discount has no subclass, so total() can inline apply() with no check.");
        trade(basket, 4);

        System.out.println("> A promotion loads ThreeForTwo, and code that assumed otherwise must go.");
        // By name, as a plug-in would be: the verifier would load a class that this method mentioned.
        Discount promotion = (Discount) Class.forName("Checkout$ThreeForTwo").getConstructor().newInstance();
        for (int i = 0; i < basket.length; i += 4) basket[i].discount = promotion;
        trade(basket, 4);
    }
}
