// Commons Compress packing and unpacking a log with bzip2: long methods full of nested loops over arrays.
// packages: libcommons-compress-java
// jars: commons-compress.jar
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
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

public final class Bzip2RoundTrip implements LongSupplier {
    private static final int BYTES = 400_000;

    private final byte[] log;

    public Bzip2RoundTrip() {
        Random random = new Random(201);
        String[] verbs = {"GET", "GET", "GET", "POST", "PUT", "DELETE"};
        String[] paths = {"/orders/", "/customers/", "/static/images/item-", "/search?page=", "/cart/lines/"};
        StringBuilder text = new StringBuilder();
        for (long time = 1_700_000_000L; text.length() < BYTES; time += random.nextInt(4)) {
            text.append("10.").append(random.nextInt(4)).append('.').append(random.nextInt(256)).append(' ');
            text.append(time).append(' ').append(verbs[random.nextInt(verbs.length)]).append(' ');
            text.append(paths[random.nextInt(paths.length)]).append(random.nextInt(5000));
            text.append(random.nextInt(20) == 0 ? " 404 " : " 200 ").append(random.nextInt(90000)).append('\n');
        }
        log = text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public long getAsLong() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try {
            try (OutputStream out = new BZip2CompressorOutputStream(packed, 2)) {
                out.write(log);
            }
            try (InputStream in = new BZip2CompressorInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                return 31L * Arrays.hashCode(packed.toByteArray()) + Arrays.hashCode(in.readAllBytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
