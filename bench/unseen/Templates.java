// Strings: fills templates, escapes and wraps the text, and picks out its numbers with a regular expression.
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Templates implements LongSupplier {
    private static final String LETTER = "Dear ${name}, your order ${order} of <${count}> items & gifts has left ${city}. "
            + "It should reach you within ${days} days. Thank you for shopping with us, ${name}!";
    private static final Pattern NUMBER = Pattern.compile("\\b\\d+\\b");
    private static final String[] NAMES = {"Amara", "Björn", "Chen", "Δημήτρης", "Esi"};

    private static String fill(String template, Map<String, Object> values) {
        StringBuilder out = new StringBuilder();
        int from = 0;
        for (int open; (open = template.indexOf("${", from)) >= 0;) {
            int close = template.indexOf('}', open);
            out.append(template, from, open).append(values.get(template.substring(open + 2, close)));
            from = close + 1;
        }
        return out.append(template.substring(from)).toString();
    }

    private static String wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (String word : text.split(" ")) {
            if (line.length() + word.length() > width) {
                lines.add(line.toString().strip());
                line.setLength(0);
            }
            line.append(word).append(' ');
        }
        lines.add(line.toString());
        return String.join("\n", lines);
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int i = 0; i < 4000; i++) {
            Map<String, Object> values =
                    Map.of("name", NAMES[i % NAMES.length], "order", 100_000 + i, "count", i % 9, "city", "Leeds", "days", 2 + i % 5);
            String letter = wrap(fill(LETTER, values).replace("&", "&amp;").replace("<", "&lt;"), 40);
            for (Matcher number = NUMBER.matcher(letter); number.find();) {
                sum += Integer.parseInt(number.group());
            }
            sum = sum * 31 + letter.hashCode() + (letter.toLowerCase().startsWith("dear a") ? 1 : 0);
        }
        return sum;
    }
}
