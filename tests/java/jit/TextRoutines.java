// Formatting, doubles as text, strings from chars and Base64, on seeded inputs: each against the JDK's own way to the
// same result, and all together against HotSpot.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=TextRoutines::*Quickly
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.Supplier;

public class TextRoutines {
    static final Random random = new Random(31);
    static int digest;

    @SafeVarargs
    static <T> T any(T... choices) { return choices[random.nextInt(choices.length)]; }

    static String outcome(Supplier<Object> action) {
        try {
            return String.valueOf(action.get());
        } catch (IllegalArgumentException e) {
            return e.toString();
        }
    }

    static void expect(Object actual, Object expected, Object input) {
        if (!actual.equals(expected)) throw new AssertionError(input + ": " + actual + " for " + expected);
        note(actual);
    }

    static void note(Object result) { digest = 31 * digest + result.hashCode(); }

    static void report(String topic) {
        System.out.println(topic + " " + digest);
        digest = 0;
    }

    static long integer() { return random.nextLong() >> random.nextInt(64); }

    static double number() {
        double written = integer() % 1_000_000_000_000_000L / Math.rint(StrictMath.pow(10, random.nextInt(18)));
        double tie = (random.nextInt(20_000) * 10 + 5) / any(10.0, 100.0, 1000.0, 1e4, 1e7);
        return any(written, written, written, tie, tie, Math.nextUp(tie), Math.nextDown(tie), random.nextDouble() * 100,
            any(0.0, -0.0, 1e-3, Math.nextDown(1e-3), 1e7, Math.nextDown(1e7), 1.0, Math.nextDown(1.0), -1e-9, 1e300, Double.NaN, 1 / 0.0));
    }

    static String formatQuickly(Locale locale, String format, Object[] arguments) { return String.format(locale, format, arguments); }

    static void format() {
        for (Locale locale : new Locale[] {Locale.US, Locale.GERMANY, null, Locale.forLanguageTag("ar-EG"), Locale.ROOT, Locale.US}) {
            for (int round = 0; round < 1500; round++) {
                Object[] arguments = new Object[1 + random.nextInt(2)];
                String text = any("", "a ", "100%% ", "é%n");
                for (int i = 0; i < arguments.length; i++) {
                    char conversion = any('s', 'd', 'd', 'f', 'f', 'f', 'x', 'X', 'c');
                    Object whole = TextRoutines.<Object>any((byte) integer(), (short) integer(), (int) integer(), integer(), Long.MIN_VALUE);
                    Object other = TextRoutines.<Object>any("", "text", "Ω", null, 'é', 'Ω', true, whole);
                    boolean fits = random.nextInt(20) > 0;
                    arguments[i] = !fits || conversion == 's' || conversion == 'c' ? other
                        : conversion == 'f' ? TextRoutines.<Object>any(number(), number(), (float) number()) : whole;
                    text += "%" + any("", "", "", "", "7", "-9", "012", ",", ",15", "0,15", any("-", "0", "-03", "00", "+", "1$", "3000", ",,"))
                        + (conversion == 'f' || !fits ? any("", ".0", ".1", ".2", ".2", ".3", ".14", ".15", ".") : "") + conversion + any("", "|");
                }
                String format = text + (round % 100 == 0 ? any("%", "%s", "%5%", "%5n") : "");
                expect(outcome(() -> formatQuickly(locale, format, arguments)),
                    outcome(() -> new Formatter(locale).format(format, arguments)), format + Arrays.toString(arguments));
            }
        }
        for (Locale locale : List.of(Locale.FRANCE, Locale.FRANCE, Locale.US, Locale.US)) {
            Locale.setDefault(Locale.Category.FORMAT, locale);
            System.out.println(String.format("%.1f", 1.25) + " " + "%.2f".formatted(-0.005) + " " + (String.format("%s", "") == ""));
        }
        report("format");
    }

    static String printQuickly(double number) { return Double.toString(number); }
    static String appendQuickly(String start, double number) { return new StringBuilder(start).append(number).append('.').toString(); }
    static double parseQuickly(String text) { return Double.parseDouble(text); }
    static float parseFloatQuickly(String text) { return Float.parseFloat(text); }

    static void doubles() {
        for (int round = 0; round < 12_000; round++) {
            double number = number();
            String text = printQuickly(number);
            expect(appendQuickly("Ω", number), "Ω" + text + ".", number);
            expect(appendQuickly("a", number), "a" + text + ".", number);
            expect(parseQuickly(text), number, text);
            String digits = Long.toUnsignedString(random.nextLong() >>> any(0, 1, 8, 10, 11, 40, 60));
            if (round % 4 == 0 && Math.abs(number) < 1e20) { // just beside, or on, the middle between two doubles
                digits = new BigDecimal(Math.abs(number) * 1e9).add(new BigDecimal(Math.ulp(number * 1e9) / 2)).unscaledValue().toString();
                digits = digits.substring(0, Math.min(19, digits.length()));
            }
            int point = random.nextInt(digits.length() + 1);
            String written = any("", "-", "+") + digits.substring(0, point) + any(".", ".", "") + digits.substring(point)
                + any("", "", "e" + (random.nextInt(64) - 32), "E+7");
            expect(parseQuickly(written), parseQuickly(written + " "), written); // only the JDK takes a space
            expect(parseFloatQuickly(written), parseFloatQuickly(written + " "), written);
        }
        for (String text : List.of("", ".", "-", "e5", ".e5", "1e", "1e+", "1..2", "-0", "0e25", "1.5f", "0x1p3", "+-1", "1e400", "5.", "9007199254740993"))
            System.out.println(outcome(() -> parseQuickly(text)) + " " + outcome(() -> parseFloatQuickly(text)));
        report("doubles");
    }

    static String fromCharsQuickly(char[] chars, int from, int count) { return new String(chars, from, count); }
    static int hashQuickly(String text) { return text.hashCode(); }

    static void strings() {
        for (int round = 0; round < 8000; round++) {
            char[] chars = new char[1 + random.nextInt(60)];
            for (int i = 0; i < chars.length; i++) chars[i] = (char) (random.nextInt(40) == 0 ? any(0x100, 0x8000, 0xff41) : random.nextInt(256));
            int from = random.nextInt(chars.length), count = random.nextInt(Math.min(24, chars.length - from) + 1), hash = 0;
            StringBuilder expected = new StringBuilder();
            for (int i = from; i < from + count; i++) {
                expected.append(chars[i]);
                hash = 31 * hash + chars[i];
            }
            String text = fromCharsQuickly(chars, from, count);
            expect(new long[2][0].length + text, 2 + expected.toString(), expected); // the memory after it is still zero
            expect(text.equals(expected.toString()), true, expected);
            expect(hashQuickly(text), hash, text);
        }
        report("strings");
    }

    static String encodeQuickly(Base64.Encoder encoder, byte[] bytes) { return encoder.encodeToString(bytes); }
    static int decodeQuickly(Base64.Decoder decoder, byte[] letters, byte[] bytes) { return decoder.decode(letters, bytes); }

    static void base64() {
        for (int round = 0; round < 4000; round++) {
            byte[] bytes = new byte[random.nextInt(100)], decoded = new byte[120];
            random.nextBytes(bytes);
            int kind = random.nextInt(3);
            Base64.Encoder encoder = List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()).get(kind);
            Base64.Decoder decoder = List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).get(kind);
            String text = encodeQuickly(any(encoder, encoder.withoutPadding()), bytes);
            byte[] letters = text.getBytes(StandardCharsets.ISO_8859_1);
            expect(Arrays.equals(bytes, 0, bytes.length, decoded, 0, decodeQuickly(decoder, letters, decoded)), true, text);
            if (letters.length > 0) letters[any(letters.length - 1, random.nextInt(letters.length))] = any((byte) random.nextInt(), (byte) '=');
            Arrays.fill(decoded, (byte) 7);
            note(text + outcome(() -> decodeQuickly(decoder, letters, decoded)) + Arrays.hashCode(decoded));
        }
        report("Base64");
    }

    public static void main(String[] args) {
        format();
        doubles();
        strings();
        base64();
    }
}
