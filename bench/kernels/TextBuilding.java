// Strings: writes log lines and JSON with concatenation and StringBuilder.
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongSupplier;

public final class TextBuilding implements LongSupplier {
    record Visit(long time, String user, String path, int status) {}

    private static final String[] PATHS = {"/", "/cart", "/search?q=\"red shoes\"", "/account/orders", "/help\\faq"};
    private final Visit[] visits = new Visit[3000];

    public TextBuilding() {
        Random random = new Random(8);
        for (int i = 0; i < visits.length; i++) {
            visits[i] = new Visit(1_700_000_000_000L + i * 977L, "user" + random.nextInt(100_000),
                    PATHS[random.nextInt(PATHS.length)], random.nextInt(10) == 0 ? 404 : 200);
        }
    }

    private static void quote(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\');
            }
            out.append(c);
        }
        out.append('"');
    }

    private long json() {
        StringBuilder out = new StringBuilder("[");
        for (Visit visit : visits) {
            out.append("{\"time\":").append(visit.time()).append(",\"user\":");
            quote(out, visit.user());
            out.append(",\"path\":");
            quote(out, visit.path());
            out.append(",\"status\":").append(visit.status()).append("},");
        }
        out.setCharAt(out.length() - 1, ']');
        return Arrays.hashCode(out.toString().getBytes(StandardCharsets.UTF_8));
    }

    private long log() {
        long sum = 0;
        for (Visit visit : visits) {
            String line = visit.time() + " " + visit.user().toUpperCase() + " GET " + visit.path() + " -> " + visit.status();
            sum = sum * 31 + line.hashCode();
        }
        return sum;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            sum = sum * 31 + json() + log();
        }
        return sum;
    }
}
