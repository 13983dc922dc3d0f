// Maps table rows to three classes and back, through annotated private fields and no-argument constructors.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

public final class RowMapper implements LongSupplier {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column { int value(); }

    static final class Customer {
        @Column(0) private long id;
        @Column(1) private String name;
        @Column(2) private int age;
        @Column(3) private boolean active;
        private String notStored;
    }

    static final class Product {
        @Column(0) private Long id;
        @Column(1) private String title;
        @Column(2) private double price;
        @Column(3) private short stock;
        @Column(4) private char grade;
    }

    static final class Invoice {
        @Column(0) private int number;
        @Column(1) private long customer;
        @Column(2) private float tax;
    }

    record Binding(Field field, int column) {}

    static final class Table<T> {
        private final Constructor<T> constructor;
        private final List<Binding> bindings = new ArrayList<>();
        private final List<Object[]> rows = new ArrayList<>();

        Table(Class<T> type) throws ReflectiveOperationException {
            constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            for (Field field : type.getDeclaredFields()) {
                Column column = field.getAnnotation(Column.class);
                if (column != null) {
                    field.setAccessible(true);
                    bindings.add(new Binding(field, column.value()));
                }
            }
        }

        T read(Object[] row) throws ReflectiveOperationException {
            T entity = constructor.newInstance();
            for (Binding binding : bindings) {
                binding.field().set(entity, row[binding.column()]);
            }
            return entity;
        }

        Object[] write(T entity) throws ReflectiveOperationException {
            Object[] row = new Object[bindings.size()];
            for (Binding binding : bindings) {
                row[binding.column()] = binding.field().get(entity);
            }
            return row;
        }

        long roundTrip() throws ReflectiveOperationException {
            long sum = 0;
            for (Object[] row : rows) {
                sum += ((Number) write(read(row))[0]).longValue();
            }
            return sum;
        }
    }

    private final List<Table<?>> tables =
            List.of(new Table<>(Customer.class), new Table<>(Product.class), new Table<>(Invoice.class));

    public RowMapper() throws ReflectiveOperationException {
        for (int i = 0; i < 1000; i++) {
            tables.get(0).rows.add(new Object[] {1000L + i, "name" + i, 18 + i % 70, i % 3 == 0});
            tables.get(1).rows.add(new Object[] {5000L + i, "title" + i, i * 1.25, (short) i, (char) ('A' + i % 4)});
            tables.get(2).rows.add(new Object[] {i, 1000L + i, i * 0.2f});
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try {
            for (int round = 0; round < 40; round++) {
                for (Table<?> table : tables) {
                    sum = sum * 31 + table.roundTrip();
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
