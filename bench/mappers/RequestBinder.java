// Routes requests to annotated controller methods, and binds their parameters and bodies from a row of values.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

public final class RequestBinder implements LongSupplier {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Route {
        int value();
    }

    /** The position of a value in the request. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface At {
        int value();
    }

    static final class Address {
        @At(2) String city;
        @At(0) int zone;
    }

    static final class Parcel {
        @At(3) double weight;
        @At(1) long id;
        @At(4) boolean fragile;
    }

    static final class Shipping {
        long served;

        @Route(0) long health() { return served; }
        @Route(1) long track(@At(1) long id) { return id ^ served++; }
        @Route(2) double quote(Parcel parcel, Address to) { return parcel.weight * to.zone + (parcel.fragile ? 4 : 0); }
        @Route(3) int search(@At(2) String city, @At(0) int page, @At(4) boolean exact) { return exact ? city.length() : page; }
        @Route(4) long book(Parcel parcel) { return served += parcel.id; }
        @Route(5) int cancel(@At(1) long id, Address from) { return (int) id + from.city.length(); }
    }

    interface Binder {
        Object bind(Object[] request) throws ReflectiveOperationException;
    }

    record Endpoint(Method method, Binder[] binders) {}

    private final Map<Integer, Endpoint> endpoints = new HashMap<>();

    public RequestBinder() {
        for (Method method : Shipping.class.getDeclaredMethods()) {
            method.setAccessible(true);
            Binder[] binders = Arrays.stream(method.getParameters()).map(RequestBinder::binder).toArray(Binder[]::new);
            endpoints.put(method.getAnnotation(Route.class).value(), new Endpoint(method, binders));
        }
    }

    private static Binder binder(Parameter parameter) {
        if (parameter.isAnnotationPresent(At.class)) {
            int position = parameter.getAnnotation(At.class).value();
            return request -> request[position];
        }
        Constructor<?> constructor = parameter.getType().getDeclaredConstructors()[0];
        Field[] fields = parameter.getType().getDeclaredFields();
        int[] positions = Arrays.stream(fields).mapToInt(field -> field.getAnnotation(At.class).value()).toArray();
        constructor.setAccessible(true);
        Field.setAccessible(fields, true);
        return request -> {
            Object body = constructor.newInstance();
            for (int i = 0; i < fields.length; i++) {
                fields[i].set(body, request[positions[i]]);
            }
            return body;
        };
    }

    private Object handle(Object controller, int route, Object[] request) throws ReflectiveOperationException {
        Endpoint endpoint = endpoints.get(route);
        Object[] arguments = new Object[endpoint.binders().length];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = endpoint.binders()[i].bind(request);
        }
        return endpoint.method().invoke(controller, arguments);
    }

    @Override
    public long getAsLong() {
        Object[][] requests = new Object[64][];
        Arrays.setAll(requests, i -> new Object[] {i, 7000L + i, "city" + i, i * 1.5, i % 3 == 0});
        Shipping controller = new Shipping();
        long sum = 0;
        try {
            for (int i = 0; i < 200_000; i++) {
                sum = sum * 31 + ((Number) handle(controller, i % 6, requests[i % requests.length])).longValue();
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
