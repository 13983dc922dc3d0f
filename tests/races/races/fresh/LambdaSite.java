package races.fresh;

import java.util.concurrent.Callable;

public final class LambdaSite implements Callable<Object> {
    public Object call() { return (Runnable) () -> {}; }
}
