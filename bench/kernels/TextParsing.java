// Strings: splits, searches, compares and converts the fields of a CSV file.
import java.util.Random;
import java.util.function.LongSupplier;

public final class TextParsing implements LongSupplier {
    private static final String[] CITIES = {"Lisbon", "Nairobi", "Osaka", "Quito", "Reykjavik", "San Francisco"};
    private final String file;

    public TextParsing() {
        Random random = new Random(9);
        StringBuilder text = new StringBuilder();
        for (int id = 0; id < 4000; id++) {
            text.append(id).append(", ").append(CITIES[random.nextInt(CITIES.length)]).append(" ,name")
                    .append(random.nextInt(9999)).append("@example.").append(random.nextBoolean() ? "org" : "com")
                    .append(',').append(random.nextInt(1_000_000) - 1000).append(",paid by card on day ")
                    .append(random.nextInt(365)).append(random.nextInt(8) == 0 ? " then refunded\n" : "\n");
        }
        file = text.toString();
    }

    private static long parse(String line) {
        String[] fields = line.split(",");
        long score = Integer.parseInt(fields[0]) + Long.parseLong(fields[3]);
        String city = fields[1].trim();
        score += switch (city) {
            case "Lisbon", "Reykjavik" -> 1;
            case "Osaka" -> 2;
            default -> city.compareTo("Paris") < 0 ? 3 : 4;
        };
        String address = fields[2];
        if (address.endsWith(".org")) {
            score += address.substring(0, address.indexOf('@')).length();
        }
        if (fields[4].contains("refund")) {
            score = -score;
        }
        for (char c : fields[4].toCharArray()) {
            if (Character.isDigit(c)) {
                score++;
            }
        }
        return score;
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            for (int start = 0, end; (end = file.indexOf('\n', start)) >= 0; start = end + 1) {
                sum = sum * 31 + parse(file.substring(start, end));
            }
        }
        return sum;
    }
}
