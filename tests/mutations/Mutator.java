import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Damages one class file. Most changes keep its outline whole, or the parser would refuse nearly everything. */
final class Mutator {
    private static final int[] EDGES = {0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xfffe, 0xffff};
    private static final String SYNTAX = "/.;[()<>LVIJDZ$\0\u0080\u00c0\u00e0\u00f0";
    private static final int LAST_OPCODE = 201;
    /** Runs of opcodes of one length, in which a neighbour often verifies too. */
    private static final int[][] FAMILIES = {{1, 15}, {21, 25}, {26, 45}, {46, 53}, {54, 58}, {59, 78}, {79, 86}, {87, 95},
            {96, 131}, {133, 152}, {153, 168}, {172, 177}, {178, 184}, {190, 191}, {192, 193}, {194, 195}, {198, 199}};

    private final Layout layout;
    private final SplittableRandom random;
    private byte[] bytes;

    private Mutator(byte[] original, Layout layout, SplittableRandom random) {
        this.bytes = original.clone();
        this.layout = layout;
        this.random = random;
    }

    static byte[] mutate(byte[] original, Layout layout, SplittableRandom random) {
        Mutator mutator = new Mutator(original, layout, random);
        boolean resizes = random.nextInt(5) == 0;
        for (int left = (resizes ? 0 : 1) + (random.nextInt(4) == 0 ? random.nextInt(3) : 0); left > 0; left--)
            mutator.overwrite();
        if (resizes) mutator.resize(); // last, as it moves what the layout describes
        return mutator.bytes;
    }

    private <T> T pick(List<T> list) { return list.get(random.nextInt(list.size())); }
    private int within(Layout.Span span) { return random.nextInt(span.start(), span.end()); }
    private int within(List<Layout.Span> spans) { return spans.isEmpty() ? anywhere() : within(pick(spans)); }
    private int anywhere() { return random.nextInt(bytes.length); }
    private int u2(int at) { return ByteBuffer.wrap(bytes).getChar(Math.min(at, bytes.length - 2)); }
    private void setU2(int at, int value) { ByteBuffer.wrap(bytes).putChar(Math.min(at, bytes.length - 2), (char) value); }

    private int anyConstant() {
        for (;;) {
            int index = random.nextInt(layout.constants.size());
            if (layout.constants.get(index) != null) return index;
        }
    }

    private int tagOf(int index) {
        Layout.Span span = index < layout.constants.size() ? layout.constants.get(index) : null;
        return span == null ? 0 : bytes[span.start()];
    }

    /** If the two bytes name a constant, they will name another of its kind. */
    private void redirect(int at) {
        int tag = tagOf(u2(at)), other = anyConstant();
        for (int tries = 0; tries < 100 && tag != 0 && tagOf(other) != tag; tries++) other = anyConstant();
        setU2(at, other);
    }

    private void nudge(int at) { bytes[at] += (byte) (random.nextBoolean() ? random.nextInt(1, 4) : -random.nextInt(1, 4)); }

    private void changeOpcode(int at) {
        int opcode = bytes[at] & 0xff;
        int[] family = Arrays.stream(FAMILIES).filter(f -> f[0] <= opcode && opcode <= f[1]).findFirst().orElse(new int[] {0, LAST_OPCODE});
        bytes[at] = (byte) random.nextInt(family[0], family[1] + 1);
    }

    private void changeConstant() {
        int index = anyConstant();
        Layout.Span span = layout.constants.get(index);
        if (random.nextInt(8) == 0) bytes[span.start()] = (byte) random.nextInt(21);
        else if (tagOf(index) == 1 && span.length() > 3)
            bytes[random.nextInt(span.start() + 3, span.end())] = (byte) SYNTAX.charAt(random.nextInt(SYNTAX.length()));
        else if (tagOf(index) == 15 && random.nextBoolean()) bytes[span.start() + 1] = (byte) random.nextInt(11);
        else redirect(span.end() - (span.length() == 5 && random.nextBoolean() ? 4 : 2));
    }

    private void copyWithinCode() {
        int from = within(layout.codes), to = within(layout.codes);
        System.arraycopy(bytes, from, bytes, to, Math.min(random.nextInt(1, 6), bytes.length - Math.max(from, to)));
    }

    private void overwrite() {
        switch (random.nextInt(24)) {
            case 0 -> bytes[anywhere()] ^= (byte) (1 << random.nextInt(8));
            case 1 -> {
                for (int at = anywhere(), end = Math.min(at + random.nextInt(1, 9), bytes.length); at < end; at++)
                    bytes[at] = (byte) random.nextInt(256);
            }
            case 2 -> setU2(anywhere(), EDGES[random.nextInt(EDGES.length)]);
            case 3 -> setU2(6, random.nextInt(44, 71));
            case 4, 5 -> {
                int at = pick(layout.flagsAt);
                setU2(at, u2(at) ^ 1 << random.nextInt(16));
            }
            case 6 -> redirect(pick(layout.flagsAt) + (random.nextBoolean() ? 2 : 4));
            case 7 -> setU2(pick(layout.attributeNamesAt), u2(pick(layout.attributeNamesAt)));
            case 8, 9, 10 -> changeConstant();
            case 11 -> nudge(within(layout.attributes));
            case 12 -> nudge(within(pick(layout.tables).entries()));
            case 13 -> nudge(within(layout.stackMaps));
            case 14 -> bytes[within(layout.stackMaps)] = (byte) (random.nextBoolean() ? random.nextInt(9) : random.nextInt(246, 256));
            case 15 -> nudge(layout.codes.isEmpty() ? anywhere() : pick(layout.codes).start() - (random.nextBoolean() ? 5 : 7)); // its limits
            case 16 -> bytes[within(layout.codes)] = (byte) random.nextInt(LAST_OPCODE + 3);
            case 17, 18 -> nudge(within(layout.codes));
            case 19 -> redirect(within(layout.codes));
            case 20 -> copyWithinCode();
            default -> changeOpcode(within(layout.codes));
        }
    }

    private void splice(int start, int end, byte[] replacement) {
        bytes = ByteBuffer.allocate(bytes.length - (end - start) + replacement.length)
                .put(bytes, 0, start).put(replacement).put(bytes, end, bytes.length - end).array();
    }

    /** Drops, repeats or replaces an entry of a table, and mends the count and the lengths around it. */
    private void editTable() {
        Layout.Table table = pick(layout.tables);
        Layout.Span entry = pick(table.entries()), other = pick(table.entries());
        int countChange = random.nextInt(-1, 2), oldLength = bytes.length;
        splice(entry.start(), countChange > 0 ? entry.start() : entry.end(),
                countChange < 0 ? new byte[0] : Arrays.copyOfRange(bytes, other.start(), other.end()));
        setU2(table.countAt(), table.entries().size() + countChange);
        ByteBuffer file = ByteBuffer.wrap(bytes);
        for (int at : table.lengthsAt()) file.putInt(at, file.getInt(at) + bytes.length - oldLength);
    }

    private void resize() {
        int at = anywhere();
        switch (random.nextInt(12)) {
            case 0 -> splice(at, random.nextBoolean() ? bytes.length : at + 1, new byte[0]);
            case 1 -> splice(at, at, new byte[random.nextInt(1, 5)]);
            default -> editTable();
        }
    }
}
