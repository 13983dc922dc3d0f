// 5,000 different members, each used 20 times, as when a framework starts. Every iteration loads its classes anew.
// As a program, it prints the nanoseconds for each use of a method in each round: the warm-up curve.
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

public final class FirstCalls implements LongSupplier {
    private static final int CALLS = 100_000;
    private static final int CLASSES = 100, METHODS = 35, FIELDS = 14; // and a constructor each
    private static final int ROUNDS = CALLS / (CLASSES * (METHODS + FIELDS + 1));
    private static final List<Class<?>> TYPES = List.of(int.class, long.class, double.class, String.class, boolean.class);
    private static final Map<Class<?>, Object> SAMPLES =
        Map.of(int.class, 1000, long.class, 2000L, double.class, 0.5, String.class, "text", boolean.class, true);

    private final byte[][] classFiles = new byte[CLASSES][];

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private record Call(Method method, Object receiver, Object[] arguments) {}

    private record Access(Field field, Object holder, Object value) {}

    public FirstCalls() {
        for (int i = 0; i < CLASSES; i++)
            classFiles[i] = ClassFile.of().build(ClassDesc.of("Bean" + i), FirstCalls::addMembers);
    }

    private static ClassDesc type(int number) {
        return TYPES.get(number % TYPES.size()).describeConstable().orElseThrow();
    }

    /** Each method has one to three parameters, and returns the first. */
    private static void addMembers(ClassBuilder bean) {
        bean.withMethodBody(ConstantDescs.INIT_NAME, ConstantDescs.MTD_void, ClassFile.ACC_PUBLIC, code -> code.aload(0)
            .invokespecial(ConstantDescs.CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void).return_());
        for (int i = 0; i < FIELDS; i++)
            bean.withField("field" + i, type(i), ClassFile.ACC_PUBLIC);
        for (int i = 0; i < METHODS; i++) {
            ClassDesc[] parameters = Arrays.copyOf(new ClassDesc[] {type(i), type(i / 5), type(i / 2)}, 1 + i % 3);
            TypeKind kind = TypeKind.from(parameters[0]);
            bean.withMethodBody("method" + i, MethodTypeDesc.of(parameters[0], parameters), ClassFile.ACC_PUBLIC,
                code -> code.loadLocal(kind, 1).return_(kind));
        }
    }

    private long run(int rounds, long[] methodNanos) throws ReflectiveOperationException {
        List<Constructor<?>> constructors = new ArrayList<>();
        List<Call> calls = new ArrayList<>();
        List<Access> accesses = new ArrayList<>();
        Loader loader = new Loader();
        for (byte[] bytes : classFiles) {
            Class<?> c = loader.define(bytes);
            constructors.add(c.getConstructor());
            Object bean = constructors.getLast().newInstance();
            for (Method method : c.getDeclaredMethods()) {
                Class<?>[] types = method.getParameterTypes();
                Object[] arguments = new Object[types.length];
                for (int i = 0; i < types.length; i++)
                    arguments[i] = SAMPLES.get(types[i]);
                calls.add(new Call(method, bean, arguments));
            }
            for (Field field : c.getDeclaredFields())
                accesses.add(new Access(field, bean, SAMPLES.get(field.getType())));
        }

        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            long start = System.nanoTime();
            for (Call call : calls)
                sum += call.method.invoke(call.receiver, call.arguments).hashCode();
            methodNanos[round] = (System.nanoTime() - start) / calls.size();
            for (Access access : accesses) {
                if (round % 2 == 0)
                    access.field.set(access.holder, access.value);
                else
                    sum += access.field.get(access.holder).hashCode();
            }
            for (Constructor<?> constructor : constructors)
                sum += round > 0 && constructor.newInstance() != null ? 1 : 0;
        }
        return sum;
    }

    @Override
    public long getAsLong() {
        try {
            return run(ROUNDS, new long[ROUNDS]);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        long[] nanos = new long[Integer.parseInt(args[0])];
        new FirstCalls().run(nanos.length, nanos);
        for (long each : nanos)
            System.out.println(each);
    }
}
