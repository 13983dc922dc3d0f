package races.fresh;

import java.lang.reflect.Field;
import races.Assuming;

/** JLS 17.5.3 would let the loop keep the old value. HotSpot does not, and programs rely on that. */
public final class FinalFieldLoop extends Assuming {
    static final class Holder {
        final int value;

        Holder(int value) { this.value = value; }
    }

    private static final Holder HOLDER = new Holder(0);

    protected int spin() {
        int wrong = 0;
        while (goesOn()) for (int i = 0; i < STRETCH; i++) wrong += changed & ~HOLDER.value;
        return wrong;
    }

    protected void change() throws ReflectiveOperationException {
        Field field = Holder.class.getDeclaredField("value");
        field.setAccessible(true);
        field.setInt(HOLDER, 1);
    }
}
