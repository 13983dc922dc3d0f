import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;

/** Classes that are well formed but do not fit together, as after a separate compilation. */
public class LinkageErrors {
    /** Defines generated classes on demand. The other tests of this folder use it too. */
    static class Scratch extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        Scratch(ClassLoader parent) {
            super(parent);
        }

        Scratch() {
            this(null);
        }

        Scratch add(String name, byte[] file) {
            files.put(name, file);
            return this;
        }

        Scratch add(String name, Consumer<ClassBuilder> body) {
            return add(name, ClassFile.of().build(ClassDesc.of(name), body));
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            byte[] file = files.get(name);
            return loaded != null ? loaded
                : file != null ? defineClass(name, file, 0, file.length) : super.loadClass(name, resolve);
        }

        /** Initialises Main and calls its run(), if it has one. Returns the error's first line, or the result. */
        String outcome() {
            try {
                for (var method : Class.forName("Main", true, this).getDeclaredMethods())
                    if (method.getName().equals("run"))
                        return "returns " + method.invoke(null);
                return "ok";
            } catch (ReflectiveOperationException | LinkageError | SecurityException e) {
                Throwable error = e instanceof InvocationTargetException ? e.getCause() : e;
                String cause = error.getCause() == null ? "" : " <- " + error.getCause();
                return (error.toString().lines().findFirst().get() + cause).replaceAll(" @\\p{XDigit}+", "");
            }
        }

        void show(String title) {
            System.out.println(title + ": " + outcome());
        }

        Scratch main(Consumer<CodeBuilder> code) {
            return add("Main", c -> run(c, code));
        }
    }

    static final ClassDesc A = ClassDesc.of("A"), B = ClassDesc.of("B"), I = ClassDesc.of("I"), K = ClassDesc.of("K");
    static final ClassDesc MAIN = ClassDesc.of("Main");
    static final MethodTypeDesc TO_OBJECT = MethodTypeDesc.of(CD_Object);
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    static void run(ClassBuilder c, Consumer<CodeBuilder> code) {
        c.withMethodBody("run", TO_OBJECT, ACC_PUBLIC | ACC_STATIC, code.andThen(CodeBuilder::areturn));
    }

    static ClassBuilder extend(ClassBuilder c, ClassDesc superclass) {
        return c.withSuperclass(superclass).withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
            b -> b.aload(0).invokespecial(superclass, INIT_NAME, MTD_void).return_());
    }

    static ClassBuilder m(ClassBuilder c, int access, String result) {
        return (access & ACC_ABSTRACT) != 0 ? c.withMethod("m", TO_OBJECT, access, method -> {})
                                            : c.withMethodBody("m", TO_OBJECT, access, b -> b.ldc(result).areturn());
    }

    static CodeBuilder create(CodeBuilder b, ClassDesc type) {
        return b.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void);
    }

    static void supertypes() {
        Consumer<ClassBuilder> extendsA = c -> c.withSuperclass(A), implementsA = c -> c.withInterfaceSymbols(A);
        new Scratch().add("Main", extendsA).show("missing superclass");
        new Scratch().add("Main", extendsA).add("A", c -> c.withSuperclass(MAIN)).show("circular");
        new Scratch() {
            @Override // knows Main only once
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] file = files.remove(name);
                return file != null ? defineClass(name, file, 0, file.length) : super.loadClass(name, resolve);
            }
        }.add("Main", c -> c.withSuperclass(MAIN)).show("extends itself");
        new Scratch().add("Main", extendsA).add("A", c -> c.withFlags(ACC_FINAL)).show("final superclass");
        new Scratch().add("Main", extendsA).add("A", c -> c.withFlags(INTERFACE)).show("extends interface");
        new Scratch().add("Main", implementsA).add("A", c -> {}).show("implements class");
        new Scratch().add("Main", extendsA).add("A", c -> c.with(PermittedSubclassesAttribute.ofSymbols(B))).show("sealed");
        new Scratch().add("Main", c -> c.withSuperclass(ClassDesc.of("p.A"))).add("p.A", c -> c.withFlags(0))
            .show("inaccessible superclass");
        new Scratch().add("Main", c -> m(c.withSuperclass(A), ACC_PUBLIC, "")).add("A", c -> m(c, ACC_FINAL, ""))
            .show("final method");
        new Scratch().add("Main", ClassFile.of().build(A, c -> {})).show("wrong name");
    }

    static void withA(String title, Consumer<CodeBuilder> code) {
        new Scratch().main(code).add("I", c -> m(c.withFlags(INTERFACE), ACC_PUBLIC | ACC_ABSTRACT, ""))
            .add("A", c -> m(extend(c, CD_Object), ACC_PUBLIC, "A.m")
                .withMethodBody("hidden", TO_OBJECT, ACC_PRIVATE | ACC_STATIC, b -> b.aconst_null().areturn())
                .withMethodBody("shared", TO_OBJECT, ACC_STATIC, b -> b.aconst_null().areturn())
                .withField("secret", CD_Object, ACC_PRIVATE | ACC_STATIC).withField("own", CD_Object, 0)
                .withField("fixed", CD_Object, ACC_STATIC | ACC_FINAL))
            .add("B", c -> c.withSuperclass(A)).add("p.C", c -> c.withFlags(0)).show(title);
    }

    static void members() {
        withA("no field", b -> b.getstatic(A, "absent", CD_String.arrayType()));
        withA("no method", b -> b.iconst_0().invokestatic(A, "absent", MethodTypeDesc.of(CD_String, CD_int)));
        withA("inherited constructor", b -> create(b, B));
        withA("private field", b -> b.getstatic(A, "secret", CD_Object));
        withA("private method", b -> b.invokestatic(A, "hidden", TO_OBJECT));
        withA("package-private class", b -> b.ldc(ClassDesc.of("p.C")));
        withA("instance field as static", b -> b.getstatic(A, "own", CD_Object));
        withA("instance method as static", b -> b.invokestatic(A, "m", TO_OBJECT));
        withA("static method as virtual", b -> create(b, A).invokevirtual(A, "shared", TO_OBJECT));
        withA("store to final", b -> b.aconst_null().dup().putstatic(A, "fixed", CD_Object));
        withA("class as interface", b -> create(b, A).invokeinterface(A, "m", TO_OBJECT));
        withA("interface as class", b -> create(b, A).invokevirtual(I, "m", TO_OBJECT));
        withA("wrong kind of constant", b -> b.invokestatic(A, "shared", TO_OBJECT, true));
        withA("not implemented", b -> create(b, A).invokeinterface(I, "m", TO_OBJECT));
        withA("cast", b -> create(b, A).checkcast(CD_int.arrayType()));
    }

    static void selection() {
        Consumer<CodeBuilder> call = b -> create(b, A).invokeinterface(I, "m", TO_OBJECT);
        Consumer<ClassBuilder> abstractI = c -> m(c.withFlags(INTERFACE), ACC_PUBLIC | ACC_ABSTRACT, "");
        Consumer<ClassBuilder> defaultK = c -> m(c.withFlags(INTERFACE), ACC_PUBLIC, "K.m");
        Consumer<ClassBuilder> both = c -> extend(c, CD_Object).withInterfaceSymbols(I, K);
        new Scratch().main(call).add("I", abstractI).add("A", c -> extend(c, CD_Object).withInterfaceSymbols(I))
            .show("abstract");
        new Scratch().main(call).add("I", abstractI).add("K", defaultK).add("A", both).show("unrelated default");
        new Scratch().main(call).add("I", c -> m(c.withFlags(INTERFACE), ACC_PUBLIC, "I.m"))
            .add("K", defaultK.andThen(c -> c.withInterfaceSymbols(I))).add("A", both).show("more specific default");
        new Scratch().main(call).add("I", abstractI)
            .add("A", c -> m(extend(c, CD_Object).withInterfaceSymbols(I), 0, "")).show("not public");

        // p.C.m overrides A.m only by way of B.m, and only if that is public.
        ClassDesc c3 = ClassDesc.of("p.C");
        for (int access : new int[] {0, ACC_PUBLIC})
            new Scratch().main(b -> create(b, c3).invokevirtual(A, "m", TO_OBJECT))
                .add("A", c -> m(extend(c, CD_Object), 0, "A.m")).add("B", c -> m(extend(c, A), access, "B.m"))
                .add("p.C", c -> m(extend(c, B), ACC_PUBLIC, "C.m")).show("overriding across packages");
    }

    static void repeatedFailures() {
        Scratch late = new Scratch().main(b -> b.ldc(A));
        late.show("before A exists");
        late.add("A", c -> {}).show("after A exists");

        Scratch failing = new Scratch().add("Main", c -> c.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC,
            b -> b.iconst_1().iconst_0().idiv().pop().return_()));
        failing.show("initialiser throws");
        failing.show("second use");
    }

    static void constraints() {
        MethodTypeDesc toB = MethodTypeDesc.of(B);
        Scratch parent = new Scratch().add("B", c -> extend(c, CD_Object))
            .add("A", c -> c.withMethodBody("make", toB, ACC_PUBLIC | ACC_STATIC, b -> create(b, B).areturn()));
        String outcome = new Scratch(parent).add("B", c -> {}).main(b -> b.invokestatic(A, "make", toB).ldc(B)).outcome();
        System.out.println("loads a second B: " + outcome.substring(0, outcome.indexOf(" (B is in")));
        outcome = new Scratch(parent).add("B", c -> {}).main(b -> b.ldc(B).invokestatic(A, "make", toB)).outcome();
        System.out.println("has a second B: " + outcome.substring(0, outcome.indexOf(" the class loader")));
    }

    public static void main(String[] args) {
        supertypes();
        members();
        selection();
        repeatedFailures();
        constraints();
    }
}
