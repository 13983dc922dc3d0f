// A container of prototype beans: it picks a marked constructor, resolves by qualifier, and runs setters and callbacks.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

public final class BeanFactory implements LongSupplier {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Wired {
        String value() default "";
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Ready {}

    public static class Pool {
        @Wired("size") int size;
        @Wired("url") private String url;
        int open;

        @Ready
        void connect() { open = size + url.length(); }
    }

    public static class Tracer {
        final double rate;
        final boolean enabled;

        @Wired
        Tracer(@Wired("rate") double rate, @Wired("tracing") boolean enabled) {
            this.rate = rate;
            this.enabled = enabled;
        }
    }

    public static class Accounts {
        final Pool pool;
        long limit;

        @Wired
        Accounts(Pool pool) { this.pool = pool; }

        @Wired
        void setLimits(@Wired("daily") long daily, @Wired("size") int retries) { limit = daily * retries; }
    }

    public static class Transfers {
        final Accounts from;
        final String currency;
        @Wired private Tracer tracer;
        long score;

        @Wired
        Transfers(Accounts from, @Wired("currency") String currency, @Wired("daily") long cap) {
            this.from = from;
            this.currency = currency;
            score = cap;
        }

        @Ready
        void check() { score += from.limit + from.pool.open + currency.length() + (tracer.enabled ? (long) tracer.rate : 0); }
    }

    /** A property's value, or how to make a bean. */
    static final class Definition {
        Object value;
        Constructor<?> constructor;
        Definition[] constructorArguments;
        Field[] fields;
        Definition[] fieldValues;
        Method[] methods;
        Definition[][] methodArguments;
    }

    private final Map<String, Object> properties =
            Map.of("size", 8, "url", "db:accounts", "rate", 2.5, "tracing", true, "daily", 9000L, "currency", "EUR");
    private final Map<Class<?>, Definition> beans = new HashMap<>();

    private Definition dependency(Class<?> type, Wired wired) {
        if (wired == null || wired.value().isEmpty()) {
            return define(type);
        }
        Definition property = new Definition();
        property.value = properties.get(wired.value());
        return property;
    }

    private Definition[] dependencies(Parameter[] parameters) {
        return Arrays.stream(parameters).map(p -> dependency(p.getType(), p.getAnnotation(Wired.class))).toArray(Definition[]::new);
    }

    private Definition define(Class<?> type) {
        Definition bean = beans.get(type);
        if (bean != null) {
            return bean;
        }
        bean = new Definition();
        bean.constructor = type.getDeclaredConstructors()[0];
        bean.constructor.setAccessible(true);
        bean.constructorArguments = dependencies(bean.constructor.getParameters());
        bean.fields = Arrays.stream(type.getDeclaredFields()).filter(f -> f.isAnnotationPresent(Wired.class)).toArray(Field[]::new);
        Field.setAccessible(bean.fields, true);
        bean.fieldValues = Arrays.stream(bean.fields).map(f -> dependency(f.getType(), f.getAnnotation(Wired.class))).toArray(Definition[]::new);
        List<Method> methods = new ArrayList<>(List.of(type.getDeclaredMethods()));
        methods.removeIf(m -> !m.isAnnotationPresent(Wired.class) && !m.isAnnotationPresent(Ready.class));
        methods.sort(Comparator.comparing(m -> m.isAnnotationPresent(Ready.class)));
        bean.methods = methods.toArray(Method[]::new);
        Method.setAccessible(bean.methods, true);
        bean.methodArguments = methods.stream().map(m -> dependencies(m.getParameters())).toArray(Definition[][]::new);
        beans.put(type, bean);
        return bean;
    }

    private Object resolve(Definition definition) throws ReflectiveOperationException {
        return definition.constructor == null ? definition.value : create(definition);
    }

    private Object create(Definition bean) throws ReflectiveOperationException {
        Object[] arguments = new Object[bean.constructorArguments.length];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = resolve(bean.constructorArguments[i]);
        }
        Object instance = bean.constructor.newInstance(arguments);
        for (int i = 0; i < bean.fields.length; i++) {
            bean.fields[i].set(instance, resolve(bean.fieldValues[i]));
        }
        for (int m = 0; m < bean.methods.length; m++) {
            Definition[] wanted = bean.methodArguments[m];
            Object[] values = new Object[wanted.length];
            for (int i = 0; i < wanted.length; i++) {
                values[i] = resolve(wanted[i]);
            }
            bean.methods[m].invoke(instance, values);
        }
        return instance;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try {
            for (int request = 0; request < 50_000; request++) {
                sum = sum * 31 + ((Transfers) create(define(Transfers.class))).score;
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
