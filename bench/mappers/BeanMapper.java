// Copies records into beans by accessors and setters found by name, and back through canonical constructors.
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

public final class BeanMapper implements LongSupplier {
    public record Person(String name, int age, double height, long id) {}

    public record Place(String city, float latitude, float longitude, boolean capital, List<String> tags) {}

    public static final class PersonBean {
        private String name;
        private int age;
        private double height;
        private long id;

        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public int getAge() { return age; }
        public void setAge(int age) { this.age = age; }
        public double getHeight() { return height; }
        public void setHeight(double height) { this.height = height; }
        public long getId() { return id; }
        public void setId(long id) { this.id = id; }
    }

    public static final class PlaceBean {
        private String city;
        private float latitude;
        private float longitude;
        private boolean capital;
        private List<String> tags;

        public String getCity() { return city; }
        public void setCity(String city) { this.city = city; }
        public float getLatitude() { return latitude; }
        public void setLatitude(float latitude) { this.latitude = latitude; }
        public float getLongitude() { return longitude; }
        public void setLongitude(float longitude) { this.longitude = longitude; }
        public boolean getCapital() { return capital; }
        public void setCapital(boolean capital) { this.capital = capital; }
        public List<String> getTags() { return tags; }
        public void setTags(List<String> tags) { this.tags = tags; }
    }

    record Property(Method accessor, Method setter, Method getter) {}

    record Plan(Constructor<?> bean, Constructor<?> canonical, List<Property> properties) {}

    private final Map<Class<?>, Plan> plans = new HashMap<>();
    private final List<Record> values = new ArrayList<>();

    public BeanMapper() throws ReflectiveOperationException {
        register(Person.class, PersonBean.class);
        register(Place.class, PlaceBean.class);
        for (int i = 0; i < 1000; i++) {
            values.add(i % 3 == 0 ? new Place("city" + i, i * 0.1f, i * -0.2f, i % 2 == 0, List.of("port"))
                                  : new Person("person" + i, i % 90, 1.5 + i * 0.001, 70_000L + i));
        }
    }

    private void register(Class<? extends Record> type, Class<?> bean) throws ReflectiveOperationException {
        List<Property> properties = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            String name = Character.toUpperCase(component.getName().charAt(0)) + component.getName().substring(1);
            properties.add(new Property(component.getAccessor(), bean.getMethod("set" + name, component.getType()),
                    bean.getMethod("get" + name)));
        }
        plans.put(type, new Plan(bean.getConstructor(), type.getConstructors()[0], properties));
    }

    private static Object toBean(Plan plan, Record value) throws ReflectiveOperationException {
        Object bean = plan.bean().newInstance();
        for (Property property : plan.properties()) {
            property.setter().invoke(bean, property.accessor().invoke(value));
        }
        return bean;
    }

    private static Object toRecord(Plan plan, Object bean) throws ReflectiveOperationException {
        Object[] arguments = new Object[plan.properties().size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = plan.properties().get(i).getter().invoke(bean);
        }
        return plan.canonical().newInstance(arguments);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try {
            for (int round = 0; round < 60; round++) {
                for (Record value : values) {
                    Plan plan = plans.get(value.getClass());
                    sum = sum * 31 + (toRecord(plan, toBean(plan, value)) instanceof Person person ? person.id() : 1);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
