// Builds a graph of request-scoped objects through annotated constructors, fields and methods.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

public final class Injector implements LongSupplier {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Inject {}

    static final class Clock {
        long now = 1234;
    }

    static final class Settings {
        @Inject int retries;
        @Inject String region;
    }

    static final class Store {
        private final long opened;
        @Inject private Settings settings;

        @Inject
        Store(Clock clock, long timeout) { opened = clock.now + timeout; }
    }

    static final class Mailer {
        private int weight;

        @Inject
        private void configure(String region, int retries, Clock clock) { weight = region.length() + retries; }
    }

    static final class Checkout {
        private final Store store;
        private final Mailer mailer;
        @Inject private Clock clock;
        @Inject private double discount;
        private long total;

        @Inject
        Checkout(Store store, Mailer mailer) {
            this.store = store;
            this.mailer = mailer;
        }

        @Inject
        void start() { total = store.opened + store.settings.retries + mailer.weight + clock.now + (long) discount; }
    }

    interface Provider {
        Object get() throws ReflectiveOperationException;
    }

    record Call<E extends Executable>(E member, Provider[] parameters) {
        Object[] arguments() throws ReflectiveOperationException {
            Object[] arguments = new Object[parameters.length];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = parameters[i].get();
            }
            return arguments;
        }
    }

    record Slot(Field field, Provider provider) {}

    record Recipe(Call<Constructor<?>> constructor, List<Slot> slots, List<Call<Method>> methods) implements Provider {
        @Override
        public Object get() throws ReflectiveOperationException {
            Object instance = constructor.member().newInstance(constructor.arguments());
            for (Slot slot : slots) {
                slot.field().set(instance, slot.provider().get());
            }
            for (Call<Method> method : methods) {
                method.member().invoke(instance, method.arguments());
            }
            return instance;
        }
    }

    record Constant(Object get) implements Provider {}

    private final Map<Class<?>, Provider> providers = new HashMap<>(Map.of(int.class, new Constant(3),
            long.class, new Constant(5000L), double.class, new Constant(12.5), String.class, new Constant("north")));

    private <E extends Executable> Call<E> call(E member) {
        member.setAccessible(true);
        return new Call<>(member, List.of(member.getParameterTypes()).stream().map(this::provider).toArray(Provider[]::new));
    }

    private Provider provider(Class<?> type) {
        Provider known = providers.get(type);
        if (known != null) {
            return known;
        }
        Recipe recipe = new Recipe(call(type.getDeclaredConstructors()[0]), new ArrayList<>(), new ArrayList<>());
        for (Field field : type.getDeclaredFields()) {
            if (field.isAnnotationPresent(Inject.class)) {
                field.setAccessible(true);
                recipe.slots().add(new Slot(field, provider(field.getType())));
            }
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(Inject.class)) {
                recipe.methods().add(call(method));
            }
        }
        providers.put(type, recipe);
        return recipe;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try {
            for (int request = 0; request < 40_000; request++) {
                sum = sum * 31 + ((Checkout) provider(Checkout.class).get()).total;
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
