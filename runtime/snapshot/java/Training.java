import java.util.function.LongSupplier;

/**
 * What the boot snapshot has run before it is saved. The JDK's methods that this reaches are translated and quickened
 * in it, and the lambda forms that it needs are ready. What runs first lies first in the file, so the most common comes
 * first. Nothing here may start a thread or depend on the machine.
 */
public final class Training implements LongSupplier {
    public Training() {}

    @Override
    public long getAsLong() {
        return "training".hashCode();
    }

    public static void main(String[] arguments) throws Exception {
        LongSupplier plugin = (LongSupplier) Class.forName("Training").getConstructor().newInstance();
        StringBuilder line = new StringBuilder().append(Integer.parseInt("12")).append(' ').append(plugin.getAsLong());
        System.out.println(line);
        System.out.println("text");
        System.out.print(Long.parseLong("3"));
        System.out.println();
        Language.train();
        Library.train();
        Services.train();
    }
}
