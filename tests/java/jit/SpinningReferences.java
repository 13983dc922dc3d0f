// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileOnly=SpinningReferences*::spin*
// A compiled loop that neither calls nor allocates does not keep the referent that it loads.
import java.lang.ref.*;
import java.util.function.Consumer;

public class SpinningReferences {
    static final class Owner { int ticks; }

    static Owner strong;
    static Reference<Owner> watched;
    static volatile int rounds;

    static void spinTesting(Reference<Owner> reference) {
        for (int i = 0; reference.get() != null; i++) rounds = i;
    }

    static void spinUsing(Reference<Owner> reference) {
        for (;;) {
            Owner owner = reference.get();
            if (owner == null) return;
            rounds = ++owner.ticks;
        }
    }

    static void check(String name, Consumer<Reference<Owner>> loop) throws InterruptedException {
        Thread maker = new Thread(() -> watched = new WeakReference<>(strong = new Owner()));
        maker.start();
        maker.join();
        rounds = 0;
        Thread spinner = Thread.ofPlatform().daemon().start(() -> loop.accept(watched));
        while (rounds >= 0 && rounds < 3_000_000) Thread.sleep(1);
        strong = null;
        for (int i = 0; i < 200 && spinner.isAlive(); i++) {
            System.gc();
            spinner.join(5);
        }
        System.out.println(name + " ends: " + !spinner.isAlive());
    }

    public static void main(String[] args) throws InterruptedException {
        check("testing", SpinningReferences::spinTesting);
        check("using", SpinningReferences::spinUsing);
    }
}
