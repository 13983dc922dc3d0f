import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Where the parts of a well-formed class file lie, so that a mutation can aim at one. */
final class Layout {
    record Span(int start, int end) {
        int length() { return end - start; }
    }

    /** A two-byte count at `countAt`, then the entries. `lengthsAt` are the length fields of the attributes around it. */
    record Table(int countAt, List<Span> entries, List<Integer> lengthsAt) {}

    final List<Span> constants = new ArrayList<>(); // by pool index; null where there is none
    final List<Table> tables = new ArrayList<>();
    final List<Integer> flagsAt = new ArrayList<>(), attributeNamesAt = new ArrayList<>();
    final List<Span> codes = new ArrayList<>(), stackMaps = new ArrayList<>(), attributes = new ArrayList<>();

    private final ByteBuffer in;
    private final List<Integer> openLengths = new ArrayList<>();

    Layout(byte[] bytes) {
        in = ByteBuffer.wrap(bytes).position(8);
        readPool();
        flagsAt.add(in.position());
        skip(6);
        table(() -> skip(2));
        table(this::member);
        table(this::member);
        table(this::attribute);
    }

    private void skip(int count) { in.position(in.position() + count); }

    private void readPool() {
        constants.add(null);
        for (int count = in.getChar(); constants.size() < count;) {
            int start = in.position(), tag = in.get();
            skip(switch (tag) {
                case 1 -> in.getChar();
                case 5, 6 -> 8;
                case 7, 8, 16, 19, 20 -> 2;
                case 15 -> 3;
                default -> 4;
            });
            constants.add(new Span(start, in.position()));
            if (tag == 5 || tag == 6) constants.add(null);
        }
    }

    private void table(Runnable readEntry) {
        Table table = new Table(in.position(), new ArrayList<>(), List.copyOf(openLengths));
        for (int left = in.getChar(); left > 0; left--) {
            int start = in.position();
            readEntry.run();
            table.entries.add(new Span(start, in.position()));
        }
        if (!table.entries.isEmpty()) tables.add(table);
    }

    private void member() {
        flagsAt.add(in.position());
        skip(6);
        table(this::attribute);
    }

    private void attribute() {
        attributeNamesAt.add(in.position());
        Span name = constants.get(in.getChar());
        openLengths.add(in.position());
        int length = in.getInt();
        Span body = new Span(in.position(), in.position() + length);
        switch (new String(in.array(), name.start + 3, name.length() - 3, StandardCharsets.UTF_8)) {
            case "Code" -> code();
            case "StackMapTable" -> stackMaps.add(body);
            case "LocalVariableTable", "LocalVariableTypeTable" -> table(() -> skip(10));
            case "InnerClasses" -> table(() -> skip(8));
            case "LineNumberTable" -> table(() -> skip(4));
            case "Exceptions", "NestMembers", "PermittedSubclasses" -> table(() -> skip(2));
            case "BootstrapMethods" -> table(() -> { skip(2); table(() -> skip(2)); });
            case "Record" -> table(() -> { skip(4); table(this::attribute); });
            default -> {}
        }
        if (length > 0 && length < 64) attributes.add(body);
        openLengths.removeLast();
        in.position(body.end);
    }

    private void code() {
        skip(4);
        int length = in.getInt();
        codes.add(new Span(in.position(), in.position() + length));
        skip(length);
        table(() -> skip(8));
        table(this::attribute);
    }
}
