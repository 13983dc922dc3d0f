// XZ for Java: compresses a server log with LZMA2, and expands it again.
// packages: libxz-java
// jars: xz.jar
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

public final class XzRoundTrip implements LongSupplier {
    private static final int LINES = 2500;
    private static final String[] PATHS = {"/", "/cart", "/search?q=", "/item/", "/static/app.js?v="};

    private final byte[] log;

    public XzRoundTrip() {
        Random random = new Random(3);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < LINES; i++) {
            text.append("client-" + random.nextInt(300) + " [" + (1_700_000_000 + 3 * i) + "] \"GET "
                    + PATHS[random.nextInt(PATHS.length)] + random.nextInt(2000) + "\" "
                    + (random.nextInt(20) == 0 ? 404 : 200) + " " + random.nextInt(90_000) + "\n");
        }
        log = text.toString().getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public long getAsLong() {
        try {
            LZMA2Options options = new LZMA2Options();
            options.setDictSize(1 << 18);
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (XZOutputStream out = new XZOutputStream(packed, options)) {
                out.write(log);
            }
            try (XZInputStream in = new XZInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
                return 31L * Arrays.hashCode(in.readAllBytes()) + packed.size();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
