package races;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

final class Handles {
    static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
