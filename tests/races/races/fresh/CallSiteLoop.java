package races.fresh;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import races.Assuming;

public final class CallSiteLoop extends Assuming {
    private static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    private static final MethodHandle INVOKER = SITE.dynamicInvoker();

    protected int spin() throws Throwable {
        int wrong = 0;
        while (goesOn()) for (int i = 0; i < STRETCH; i++) wrong += changed & ~(int) INVOKER.invokeExact();
        return wrong;
    }

    protected void change() { SITE.setTarget(MethodHandles.constant(int.class, 1)); }
}
