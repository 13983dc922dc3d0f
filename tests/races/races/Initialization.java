package races;

import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;

/** Loading, linking and initialising (JVMS 5.3 to 5.5), of new classes in every round. */
final class Initialization {
    /** Each side uses the class in a way of its own. Its result is 1 if it ran the initialiser, and 2 if it came too early. */
    @Race(forbidden = {"0,0", "1,1", "2,?", "?,2"}, witnesses = {"0,1", "1,0"}, cost = 1000, collects = true)
    static final class FirstUse extends Round {
        final IntUnaryOperator user = FreshLoader.make("FirstUser");

        void first() { a = user.applyAsInt(random(1000)); }
        void second() { b = user.applyAsInt(random(1000)); }
    }

    /** One side gets the initialiser's error (1), the other NoClassDefFoundError (0), and neither gets through (2). */
    @Race(forbidden = {"0,0", "1,1", "2,?", "?,2"}, witnesses = {"0,1", "1,0"}, cost = 1000)
    static final class FailedInitializer extends Round {
        final Runnable user = FreshLoader.make("Failing");

        void first() { a = attempt(); }
        void second() { b = attempt(); }

        int attempt() {
            try {
                user.run();
                return 2;
            } catch (ExceptionInInitializerError e) {
                return 1;
            } catch (NoClassDefFoundError e) {
                return 0;
            }
        }
    }

    /** The initialiser makes its class's users hot, and only then lets the other side call them, which must wait. */
    @Race(forbidden = "?,0", witnesses = "1,1", cost = 20_000)
    static final class HotInitializer extends Round {
        final Callable<Boolean> user = FreshLoader.make("EarlyUser");

        void first() { ((Runnable) user).run(); a = 1; }
        void second() throws Exception { b = bit(user.call()); }
    }

    /** Both sides may run a call site's bootstrap method, but one result serves both. */
    @Race(forbidden = "?,1", witnesses = {"0,0", "1,0"}, cost = 2000)
    static final class Linking extends Round {
        final Callable<Object> site = FreshLoader.make("LambdaSite");
        volatile Object one, other;

        void first() throws Exception { one = site.call(); a = bit(other == null); }
        void second() throws Exception { other = site.call(); }
        void settle() { b = bit(one != other); }
    }
}
