package races.fresh;

import races.Assuming;

public final class SubclassLoop extends Assuming {
    public static class Base {
        int value() { return 0; }
    }

    /** Named only in a string, or the verifier would load it early. */
    public static final class Derived extends Base {
        int value() { return 1; }
    }

    private Base current = new Base();

    protected int spin() {
        int wrong = 0;
        while (goesOn()) for (int i = 0; i < STRETCH; i++) wrong += changed & ~current.value();
        return wrong;
    }

    protected void change() throws ReflectiveOperationException {
        current = (Base) Class.forName(getClass().getName() + "$Derived").getConstructor().newInstance();
    }
}
