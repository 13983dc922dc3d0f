import java.io.IOException;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What Class reports of members, annotations, nesting and records. */
public class Members {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String text() default "none";
        int number() default 7;
        long big() default 1L << 40;
        float small() default 0.5f;
        double real() default 2.25;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {}

    @Note(text = "sample")
    static class Sample<T extends Number> extends @Use Object implements Cloneable {
        @Note(number = 1) public List<T> items;
        private static final @Use String NAME = "n";
        protected transient volatile long[][] grid;

        public Sample() {}
        Sample(int size, String... names) throws IOException {}

        public synchronized <U> U pick(@Note(number = 2) U first, T second) throws IOException { return first; }
        private static native void poke(byte b, char c, double d);
        void local() { @Use String unseen = new @Use String(); }
    }

    sealed interface Shape permits Point, Line {}
    record Point(@Note(number = 3) int x, @Use List<String> tags) implements Shape {
        Point {}
    }
    record Line() implements Shape {}

    static void sorted(String title, Object[] items) {
        System.out.println(title + ": " + new TreeSet<>(Arrays.stream(items).map(String::valueOf).toList()));
    }

    public static void main(String[] args) throws Exception {
        sorted("fields", Arrays.stream(Sample.class.getDeclaredFields()).map(Field::toGenericString).toArray());
        sorted("methods", Arrays.stream(Sample.class.getDeclaredMethods()).map(Method::toGenericString).toArray());
        sorted("constructors", Sample.class.getDeclaredConstructors());
        sorted("public constructors", Sample.class.getConstructors());
        sorted("public fields", Sample.class.getFields());
        sorted("injected fields", Arrays.stream(Class.class.getDeclaredFields())
                .filter(f -> f.getName().startsWith("vm")).toArray());

        Note note = Sample.class.getAnnotation(Note.class);
        System.out.println(note.text() + " " + note.number() + " " + note.big() + " " + note.small() + " " + note.real());
        System.out.println(Sample.class.getField("items").getAnnotation(Note.class).number());
        Method pick = Sample.class.getMethod("pick", Object.class, Number.class);
        System.out.println(((Note) pick.getParameterAnnotations()[0][0]).number());
        System.out.println(Sample.class.getAnnotatedSuperclass());
        System.out.println(Sample.class.getDeclaredField("NAME").getAnnotatedType());
        System.out.println(Sample.class.getDeclaredMethod("local").getAnnotatedReturnType());
        System.out.println(Sample.class.toGenericString());

        for (RecordComponent component : Point.class.getRecordComponents())
            System.out.println(component + " | " + component.getAnnotatedType() + " | " + component.getAccessor() + " | "
                    + component.isAnnotationPresent(Note.class));
        System.out.println(Arrays.toString(Point.class.getDeclaredConstructors()[0].getParameters()));
        System.out.println(Line.class.getRecordComponents().length + " " + Sample.class.getRecordComponents());
        sorted("permitted", Shape.class.getPermittedSubclasses());
        sorted("declared", Members.class.getDeclaredClasses());
        sorted("nest", Point.class.getNestMembers());

        class Local {}
        for (Class<?> c : List.of(Members.class, Point.class, Shape.class, Local.class, new Object() {}.getClass(),
                int.class, void.class, Point[].class, int[][].class))
            System.out.println(c.getName() + " '" + c.getSimpleName() + "' " + c.getModifiers() + " " + c.getSuperclass()
                    + " " + Arrays.toString(c.getInterfaces()) + " " + c.getDeclaringClass() + " "
                    + c.getEnclosingMethod() + " " + c.getNestHost().getName() + " " + c.isRecord() + " " + c.isSealed());

        System.out.println(Object.class.isAssignableFrom(int.class) + " " + int.class.isAssignableFrom(int.class) + " "
                + Shape[].class.isAssignableFrom(Point[].class) + " " + Object.class.isAssignableFrom(Shape.class) + " "
                + int.class.isInstance(1) + " " + Shape.class.isInstance(new Line()) + " " + Shape.class.isInstance(null));
        for (String name : List.of("[[LMembers;", "no.Such", "[Lno.Such;", "[V"))
            for (ClassLoader loader : Arrays.asList(Members.class.getClassLoader(), null))
                try {
                    System.out.println(Class.forName(name, false, loader));
                } catch (ClassNotFoundException e) {
                    System.out.println(name + " is not found");
                }

        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        try {
            x.set(new Point(1, null), 2);
        } catch (IllegalAccessException e) {
            System.out.println(e);
        }
    }
}
