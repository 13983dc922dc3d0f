import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.*;

/** Classes come and go for ever: each loop defines more than the 1 GB that kiln has for metadata. */
public class MetadataReuse {
    static final int ROUNDS = 1200;

    static class Host extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    /** About 1 MB, of an annotation, which the VM keeps. */
    static byte[] large(String name, ClassDesc superclass) {
        var row = AnnotationValue.ofArray(Collections.nCopies(1000, AnnotationValue.ofInt(1)));
        var table = AnnotationElement.of("value", AnnotationValue.ofArray(Collections.nCopies(330, row)));
        return ClassFile.of().build(ClassDesc.of(name), c -> c.withSuperclass(superclass)
                .with(RuntimeVisibleAnnotationsAttribute.of(Annotation.of(ClassDesc.of("Absent"), table))));
    }

    static int refusals(Host host, byte[] bytes) {
        int count = 0;
        for (int i = 0; i < ROUNDS; i++) {
            try { host.define(bytes); } catch (LinkageError e) { count++; }
        }
        return count;
    }

    /** About 1 MB of names, which the last bytes of each make new in each round. */
    static void definesNewNames() {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Wordy"), c -> {
            for (char letter = 'a'; letter < 'a' + 16; letter++) c.constantPool().utf8Entry(String.valueOf(letter).repeat(60_000) + "#000");
        });
        int[] marks = java.util.stream.IntStream.range(0, bytes.length - 3).filter(at -> bytes[at] == '#' && bytes[at + 3] == '0').toArray();
        for (int i = 0; i < ROUNDS; i++) {
            for (int at : marks) System.arraycopy(Integer.toHexString(0x100 + i).getBytes(), 0, bytes, at + 1, 3);
            new Host().define(bytes);
        }
    }

    /** A new class, module or loader may have the address of an old one, and must inherit nothing that was known of it. */
    static int wrongAnswers() throws Exception {
        byte[] marker = ClassFile.of().build(ClassDesc.of("Marker"), c -> c.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT));
        int wrong = 0;
        for (int i = 0; i < 300; i++) {
            Host host = new Host();
            Class<?> type = host.define(marker);
            Object proxy = Proxy.newProxyInstance(host, new Class<?>[] {type, Runnable.class}, (self, method, arguments) -> null);
            ((Runnable) proxy).run();
            if (type.isInstance("text") || !type.isInstance(proxy) || !type.getName().equals("Marker")) wrong++;
            if (i % 30 == 0) System.gc();
        }
        return wrong;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = large("Large", CD_Object);
        WeakReference<Class<?>> first = new WeakReference<>(new Host().define(bytes));
        for (int i = 0; i < ROUNDS; i++) new Host().define(bytes);
        System.gc();
        System.out.println("with its loader: " + first.refersTo(null));

        var lookup = MethodHandles.lookup();
        first = new WeakReference<>(lookup.defineHiddenClass(bytes, true).lookupClass());
        var strong = new WeakReference<>(lookup.defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.STRONG).lookupClass());
        Object array = java.lang.reflect.Array.newInstance(lookup.defineHiddenClass(bytes, true).lookupClass(), 0);
        for (int i = 0; i < ROUNDS; i++) lookup.defineHiddenClass(bytes, true);
        System.gc();
        System.out.println("hidden: " + first.refersTo(null) + ", strong: " + strong.refersTo(null) + ", in use: "
                + array.getClass().componentType().isHidden());

        Host host = new Host();
        System.out.println("truncated: " + refusals(host, Arrays.copyOf(bytes, bytes.length - 1)));
        System.out.println("with a final superclass: " + refusals(host, large("Orphan", CD_String)));
        System.out.println("duplicates: " + refusals(host, bytes));
        definesNewNames();
        System.out.println("wrong answers: " + wrongAnswers());
    }
}
