import java.lang.invoke.*;
import java.util.function.IntBinaryOperator;

/** The class of such an instance is hidden, and lies in another package than the class that the library defines it by. */
public class InterfaceInstances {
    public static void main(String[] args) throws Exception {
        MethodHandle max = MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class));
        IntBinaryOperator operator = MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, max);
        System.out.println(operator.applyAsInt(3, 8) + " " + operator.getClass().isHidden() + " "
                + (MethodHandleProxies.wrapperInstanceTarget(operator) == max));
    }
}
