// JZlib deflating and inflating a table at three levels: a few state machines that keep their state in fields.
// packages: libjzlib-java
// jars: jzlib.jar
import com.jcraft.jzlib.Deflater;
import com.jcraft.jzlib.DeflaterOutputStream;
import com.jcraft.jzlib.InflaterInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;

public final class ZlibRoundTrip implements LongSupplier {
    private static final int BYTES = 350_000;
    private static final int[] LEVELS = {1, 4, 6};

    private final byte[] table;

    public ZlibRoundTrip() {
        Random random = new Random(204);
        String[] words = new String[600];
        for (int i = 0; i < words.length; i++) {
            words[i] = Long.toString(random.nextLong() >>> (20 + random.nextInt(30)), 36);
        }
        StringBuilder text = new StringBuilder();
        for (int row = 0; text.length() < BYTES; row++) {
            text.append(row).append(',').append(random.nextInt(1000)).append(",\"");
            for (int n = 2 + random.nextInt(9); n > 0; n--) {
                text.append(words[random.nextInt(1 + random.nextInt(words.length))]).append(' ');
            }
            text.append("\"\n");
        }
        table = text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int level : LEVELS) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try {
                try (OutputStream out = new DeflaterOutputStream(packed, new Deflater(level))) {
                    out.write(table);
                }
                try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                    sum = (sum * 31 + packed.size()) * 31 + Arrays.hashCode(in.readAllBytes());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return sum;
    }
}
