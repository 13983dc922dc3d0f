import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Classes that fill their constant pools or their tables of members, and large families of classes. */
class ClassShapes {
    static final List<Extremes.Shape> ALL = List.of(
            new Extremes.Shape("constants", 21000, ClassShapes::constants),
            new Extremes.Shape("fields", 65535, ClassShapes::fields),
            new Extremes.Shape("methods", 65535, (out, n) -> methods(out, n, 256)),
            new Extremes.Shape("overloads", 65000, (out, n) -> methods(out, n, n)),
            new Extremes.Shape("signatures", 255, ClassShapes::signatures),
            new Extremes.Shape("missing_classes", 20000, ClassShapes::missingClasses),
            new Extremes.Shape("interfaces", 16000, ClassShapes::interfaces),
            new Extremes.Shape("diamonds", 1000, ClassShapes::diamonds),
            new Extremes.Shape("chain", 40000, (out, n) -> chain(out, n, false)),
            new Extremes.Shape("growing_chain", 4000, (out, n) -> chain(out, n, true)),
            new Extremes.Shape("subclasses", 100000, ClassShapes::subclasses),
            new Extremes.Shape("nest", 21000, ClassShapes::nest),
            new Extremes.Shape("lambdas", 20000, ClassShapes::lambdas),
            new Extremes.Shape("loaders", 100000, ClassShapes::loaders));

    private static final int PUBLIC = Extremes.PUBLIC, PUBLIC_STATIC = Extremes.PUBLIC_STATIC;
    private static final MethodTypeDesc TO_INT = MethodTypeDesc.of(CD_int);

    private static <T> List<T> listOf(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }

    private static ClassBuilder answer(ClassBuilder c, String name, MethodTypeDesc type, int access, int number) {
        return c.withMethodBody(name, type, access, code -> code.sipush((short) number).ireturn());
    }

    private static ClassBuilder constant(ClassBuilder c, String name, int number) {
        return c.withField(name, CD_int,
                field -> field.withFlags(PUBLIC_STATIC | ClassFile.ACC_FINAL).with(ConstantValueAttribute.of(number)));
    }

    /** Folds the int on the stack into x. */
    private static void fold(CodeBuilder code) {
        code.iload(0).bipush(31).imul().iadd().istore(0);
    }

    private static void constants(Extremes out, int n) {
        int each = 2000, methods = Math.ceilDiv(n, each);
        out.add("Pool", PUBLIC, c -> MethodShapes.repeat(methods, m -> c.withMethodBody("m" + m, Extremes.INT_TO_INT,
                PUBLIC_STATIC, code -> {
                    for (int i = m * each; i < Math.min(n, (m + 1) * each); i++)
                        fold(code.ldc("text " + i).invokevirtual(CD_String, "hashCode", TO_INT).ldc(i + 99999).ixor());
                    code.iload(0).ireturn();
                })));
        out.entryInParts(methods,
                (code, m) -> code.iload(0).invokestatic(out.type("Pool"), "m" + m, Extremes.INT_TO_INT).istore(0));
    }

    /** A pool has no room for 65,535 names, so members share them. */
    private static void fields(Extremes out, int n) {
        IntFunction<ClassDesc> type = i -> i % 256 == 0 ? CD_int : CD_int.arrayType(i % 256);
        IntPredicate isStatic = i -> i / 256 % 2 == 0;
        ClassDesc holder = out.type("Holder");
        out.addClass("Holder", CD_Object, c -> MethodShapes.repeat(n,
                i -> c.withField("f" + i / 256, type.apply(i), isStatic.test(i) ? PUBLIC_STATIC : PUBLIC)));
        out.entry(code -> {
            Extremes.construct(code, holder).astore(1);
            for (int i = 0; i < n; i += 256) {
                String name = "f" + i / 256;
                if (isStatic.test(i))
                    code.iload(0).putstatic(holder, name, CD_int);
                else
                    code.aload(1).iload(0).putfield(holder, name, CD_int);
                Extremes.step(code);
                fold(isStatic.test(i) ? code.getstatic(holder, name, CD_int) : code.aload(1).getfield(holder, name, CD_int));
            }
        });
    }

    private static void methods(Extremes out, int n, int overloads) {
        ClassDesc[] digits = {CD_int, CD_short, CD_char, CD_byte};
        IntFunction<MethodTypeDesc> type = i -> MethodTypeDesc.of(CD_int, listOf(8, d -> digits[i % overloads >> 2 * d & 3]));
        out.addClass("Holder", CD_Object,
                c -> MethodShapes.repeat(n - 1, i -> answer(c, "m" + i / overloads, type.apply(i), PUBLIC, i)));
        out.addClass("Heir", out.type("Holder"), c -> answer(c, "m0", type.apply(0), PUBLIC, -1));
        out.entryInParts((n - 1) / 4, (code, quarter) -> {
            Extremes.construct(code, out.type("Heir"));
            MethodShapes.repeat(8, d -> code.iconst_0());
            fold(code.invokevirtual(out.type("Holder"), "m" + 4 * quarter / overloads, type.apply(4 * quarter)));
        });
    }

    /** n arguments, n dimensions, and names of up to 65,535 bytes. */
    private static void signatures(Extremes out, int n) {
        String holder = "H".repeat(n * 250), name = "m".repeat(n * 257);
        MethodTypeDesc type = MethodTypeDesc.of(CD_int, Collections.nCopies(n, CD_int));
        out.add(holder, PUBLIC, c -> c.withMethodBody(name, type, PUBLIC_STATIC, code -> {
            MethodShapes.repeat(n, i -> fold(code.iload(i)));
            Extremes.step(code).iload(0).iload(n - 1).iadd().ireturn();
        }));
        out.entry(code -> {
            MethodShapes.repeat(n, i -> code.iload(0).sipush(i).ixor());
            fold(code.invokestatic(out.type(holder), name, type));
            MethodShapes.repeat(n, i -> code.iconst_1());
            code.multianewarray(CD_int.arrayType(n), n);
            MethodShapes.repeat(n - 1, i -> code.iconst_0().aaload());
            fold(code.arraylength());
        });
    }

    private static void missingClasses(Extremes out, int n) {
        int each = 2000, methods = Math.ceilDiv(n, each);
        out.add("Seeker", PUBLIC, c -> MethodShapes.repeat(methods, m -> c.withMethodBody("m" + m, Extremes.INT_TO_INT,
                PUBLIC_STATIC, code -> {
                    IntStream.range(m * each, Math.min(n, (m + 1) * each)).forEach(i -> code.trying(
                            body -> body.ldc(out.type("Missing" + i)).pop(),
                            catches -> catches.catching(ClassDesc.of("java.lang.NoClassDefFoundError"),
                                    handler -> handler.pop().iinc(0, 1))));
                    code.iload(0).ireturn();
                })));
        out.entryInParts(methods,
                (code, m) -> code.iload(0).invokestatic(out.type("Seeker"), "m" + m, Extremes.INT_TO_INT).istore(0));
    }

    /** One class inherits a default method and a constant from each. */
    private static void interfaces(Extremes out, int n) {
        MethodShapes.repeat(n,
                i -> out.add("I" + i, Extremes.INTERFACE, c -> answer(constant(c, "c" + i, i), "m" + i, TO_INT, PUBLIC, i)));
        ClassDesc all = out.type("All");
        out.addClass("All", CD_Object, c -> c.withInterfaceSymbols(listOf(n, i -> out.type("I" + i))));
        out.entryInParts(n, (code, i) -> fold(Extremes.construct(code, all)
                .invokeinterface(out.type("I" + i), "m" + i, TO_INT).getstatic(all, "c" + i, CD_int).iadd()));
    }

    /** n layers of two interfaces that each extend both of the layer before, so there are 2^n paths. */
    private static void diamonds(Extremes out, int n) {
        IntFunction<List<ClassDesc>> layer = i -> listOf(i < 0 ? 0 : 2, side -> out.type("I" + i + "_" + side));
        MethodShapes.repeat(2 * n, i -> out.add("I" + i / 2 + "_" + i % 2, Extremes.INTERFACE, c -> {
            c.withInterfaceSymbols(layer.apply(i / 2 - 1));
            if (i % 2 == 0)
                answer(c, "m", TO_INT, PUBLIC, i);
            if (i == 1)
                constant(c, "hidden", 1);
        }));
        out.addClass("Base", CD_Object, c -> constant(constant(c, "inherited", 2), "hidden", 3));
        ClassDesc all = out.type("All");
        out.addClass("All", out.type("Base"), c -> c.withInterfaceSymbols(layer.apply(n - 1)));
        out.entry(code -> {
            fold(code.getstatic(all, "inherited", CD_int));
            fold(code.getstatic(all, "hidden", CD_int));
            fold(Extremes.construct(code, all).invokeinterface(out.type("I0_0"), "m", TO_INT));
        });
    }

    /** Only the last class is ever named, so one request links and initialises them all. */
    private static void chain(Extremes out, int n, boolean grows) {
        MethodShapes.repeat(n, i -> {
            MethodTypeDesc own = MethodTypeDesc.of(CD_int, out.type("I" + i));
            if (grows)
                out.add("I" + i, Extremes.INTERFACE, c -> answer(c, "m", own, PUBLIC, i));
            out.add("C" + i, PUBLIC, c -> {
                c.withSuperclass(i == 0 ? CD_Object : out.type("C" + (i - 1)));
                answer(c, "m", TO_INT, PUBLIC, i).withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC,
                        code -> code.getstatic(out.type("C0"), "order", CD_int).bipush(31).imul().sipush((short) i).iadd()
                                .putstatic(out.type("C0"), "order", CD_int).return_());
                if (i == 0)
                    c.withField("order", CD_int, PUBLIC_STATIC);
                if (grows)
                    answer(c.withInterfaceSymbols(out.type("I" + i)), "m" + i, TO_INT, PUBLIC, i).withField("f", CD_Object, 0);
            });
        });
        out.entry(code -> {
            code.ldc(out.type("C" + (n - 1)));
            code.invokestatic(Extremes.EXERCISE, "allocate", MethodTypeDesc.of(CD_Object, CD_Class));
            fold(code.checkcast(out.type("C" + n / 2)).invokevirtual(out.type("C0"), "m", TO_INT));
            fold(code.getstatic(out.type("C" + (n - 1)), "order", CD_int));
        });
    }

    private static void subclasses(Extremes out, int n) {
        ClassDesc base = out.type("Base");
        out.addClass("Base", CD_Object, c -> answer(c, "m", TO_INT, PUBLIC, -1).withMethodBody("ask", TO_INT, PUBLIC,
                code -> code.aload(0).invokevirtual(base, "m", TO_INT).ireturn()));
        MethodShapes.repeat(n, i -> out.addClass("C" + i, base, c -> answer(c, "m", TO_INT, PUBLIC, i)));
        out.entryInParts(n, (code, i) -> fold(Extremes.construct(code, out.type("C" + i)).invokevirtual(base, "ask", TO_INT)));
    }

    /** The members are the host's inner classes and permitted subclasses too, and use its private method. */
    private static void nest(Extremes out, int n) {
        ClassDesc host = out.type("Host");
        List<ClassDesc> members = listOf(n, i -> out.type("Host$M" + i));
        IntFunction<InnerClassInfo> row =
                i -> InnerClassInfo.of(members.get(i), Optional.of(host), Optional.of("M" + i), PUBLIC_STATIC);
        out.addClass("Host", CD_Object, c -> answer(c, "secret", TO_INT, ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC, 7)
                .with(NestMembersAttribute.ofSymbols(members)).with(PermittedSubclassesAttribute.ofSymbols(members))
                .with(InnerClassesAttribute.of(listOf(n, row))));
        MethodShapes.repeat(n, i -> out.addClass("Host$M" + i, host, c -> c.with(NestHostAttribute.of(host))
                .with(InnerClassesAttribute.of(row.apply(i)))
                .withMethodBody("m", TO_INT, PUBLIC_STATIC, code -> code.invokestatic(host, "secret", TO_INT).ireturn())));
        out.entryInParts(n, (code, i) -> fold(code.invokestatic(members.get(i), "m", TO_INT)));
    }

    private static void lambdas(Extremes out, int n) {
        ClassDesc operator = ClassDesc.of("java.util.function.IntUnaryOperator");
        DynamicCallSiteDesc site = DynamicCallSiteDesc.of(
                ofCallsiteBootstrap(ClassDesc.of("java.lang.invoke.LambdaMetafactory"), "metafactory", CD_CallSite,
                        CD_MethodType, CD_MethodHandle, CD_MethodType),
                "applyAsInt", MethodTypeDesc.of(operator), Extremes.INT_TO_INT,
                MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, Extremes.EXERCISE, "step", Extremes.INT_TO_INT),
                Extremes.INT_TO_INT);
        out.entryInParts(n, (code, i) -> code.invokedynamic(site).iload(0)
                .invokeinterface(operator, "applyAsInt", Extremes.INT_TO_INT).istore(0));
    }

    /** Each loader defines one class, which brings a loader constraint. */
    private static void loaders(Extremes out, int n) {
        ClassDesc shared = out.type("Shared");
        MethodTypeDesc type = MethodTypeDesc.of(CD_int, out.type("Token"));
        out.add("Token", PUBLIC, c -> {});
        out.add("Shared", Extremes.INTERFACE, c -> c.withMethod("m", type, PUBLIC | ClassFile.ACC_ABSTRACT, m -> {}));
        out.addClass("Copied", CD_Object, c -> answer(c.withInterfaceSymbols(shared), "m", type, PUBLIC, 5));
        out.entryInParts(n, (code, i) -> fold(code.ldc(out.type("Copied"))
                .invokestatic(Extremes.EXERCISE, "allocateInNewLoader", MethodTypeDesc.of(CD_Object, CD_Class))
                .aconst_null().invokeinterface(shared, "m", type)));
    }
}
