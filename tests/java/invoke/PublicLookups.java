import java.lang.invoke.*;
import java.net.*;

/** A public lookup imposes no loader constraints, so it serves for namesakes in several loaders. */
public class PublicLookups {
    public static class Twin {
        public static String greet(Twin other) { return Twin.class.getClassLoader().getName(); }
    }

    public static void main(String[] args) throws Throwable {
        URL[] path = {PublicLookups.class.getProtectionDomain().getCodeSource().getLocation()};
        MethodHandles.Lookup lookup = MethodHandles.publicLookup().in(Twin.class);
        for (String name : new String[] {"first", "second"}) {
            Class<?> twin = new URLClassLoader(name, path, null).loadClass(Twin.class.getName());
            System.out.println(lookup.findStatic(twin, "greet", MethodType.methodType(String.class, twin)).invoke(null));
        }
    }
}
