// Each string operation that has a routine or an intrinsic agrees with a plain loop, for every short length, in both coders.
// flags: -XX:CompileCommand=quiet -XX:CompileOnly=StringRoutines::*,java.lang.StringUTF16::*
import static java.nio.charset.StandardCharsets.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.*;

public class StringRoutines {
    static final Random random = new Random(25);
    static final String[] ALPHABETS = {"ab", "ab\0", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab\u0080\u00ff", "a\u0161\u6100", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab\u0100"};
    static final String[] CONSTANTS = {"", "a", "abab", "ababa", "abababababab", "ababababababa", "a\u0161\u0161", "abababababababababababababababababab", "ababababababababababababababababababa"};
    static final java.util.regex.Pattern B = java.util.regex.Pattern.compile("b");
    static int checks;

    static void check(boolean holds, String what, Object a, Object b) {
        checks++;
        if (!holds) throw new AssertionError(what + " of " + a + " and " + b);
    }

    static char[] chars(int length) {
        String alphabet = ALPHABETS[random.nextInt(ALPHABETS.length)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return chars;
    }

    /** The same, a part, or with one char changed. */
    static char[] similar(char[] a) {
        int from = random.nextInt(3) == 0 ? random.nextInt(a.length + 1) : 0;
        char[] b = Arrays.copyOfRange(a, from, random.nextBoolean() ? a.length : random.nextInt(from, a.length + 1));
        if (b.length > 0 && random.nextBoolean()) b[random.nextInt(b.length)] = chars(1)[0];
        return b;
    }

    static int order(char[] a, char[] b) {
        for (int i = 0; i < a.length && i < b.length; i++) if (a[i] != b[i]) return a[i] - b[i];
        return a.length - b.length;
    }

    static int find(char[] text, char[] word, int from) {
        for (int at = from, same; at + word.length <= text.length; at++) {
            for (same = 0; same < word.length && text[at + same] == word[same];) same++;
            if (same == word.length) return at;
        }
        return -1;
    }

    static int hash(char[] a) {
        int hash = 0;
        for (char c : a) hash = 31 * hash + c;
        return hash;
    }

    static int fitting(char[] a, int most) {
        int count = 0;
        while (count < a.length && a[count] <= most) count++;
        return count;
    }

    static void compare(char[] a, char[] b, String s, String t) {
        check(s.equals(t) == (order(a, b) == 0), "equals", s, t);
        check(s.compareTo(t) == order(a, b) && t.compareTo(s) == order(b, a), "compareTo", s, t);
        check(s.startsWith(t) == (find(a, b, 0) == 0), "startsWith", s, t);
        int from = random.nextInt(a.length + 1);
        check(s.substring(from).equals(new String(a, from, a.length - from)), "substring", s, from);
        check(s.hashCode() == hash(a), "hashCode", s, "");
    }

    static void search(char[] a, char[] b, String s, String t) {
        int from = random.nextInt(a.length + 1);
        char[] c = chars(1);
        check(s.indexOf(t) == find(a, b, 0) && s.indexOf(t, from) == find(a, b, from), "indexOf", s, t);
        check(s.indexOf(c[0], from) == find(a, c, from), "indexOf", s, c[0]);
    }

    static void encode(char[] a, String s, Charset charset, int most) {
        ByteBuffer out = ByteBuffer.allocate(a.length + 2).position(1);
        charset.newEncoder().encode(CharBuffer.wrap(a), out, true);
        byte[] expected = new byte[a.length + 2], all = s.getBytes(charset);
        for (int i = fitting(a, most) - 1; i >= 0; i--) expected[i + 1] = (byte) a[i];
        check(Arrays.equals(out.array(), expected), "encoding", s, charset);
        for (int i = 0; i < a.length; i++) check(all[i] == (a[i] <= most ? (byte) a[i] : '?'), "getBytes", s, charset);
    }

    static void convert(char[] a, String s) {
        check(order(s.toCharArray(), a) == 0, "toCharArray", s, "");
        check(new String(s.getBytes(UTF_8), UTF_8).equals(s), "UTF-8", s, "");
        check(("\u0100" + s).substring(1).equals(s), "inflating and compressing", s, "");
        encode(a, s, ISO_8859_1, 0xff);
        encode(a, s, US_ASCII, 0x7f);
    }

    static void rebuild(char[] a, String s) {
        int limit = random.nextInt(3) - 1;
        check(Arrays.equals(s.split("b", limit), B.split(s, limit)), "split", s, limit);
        for (int i = 0; i < a.length; i++) a[i] = a[i] == 'a' ? "@AZ[`aiIz{".charAt(random.nextInt(10)) : a[i];
        String mixed = new String(a), lower = mixed.toLowerCase(Locale.ROOT), upper = mixed.toUpperCase(Locale.ENGLISH);
        for (int i = 0; i < a.length; i++) check(lower.charAt(i) == Character.toLowerCase(a[i]) && upper.charAt(i) == Character.toUpperCase(a[i]), "case", mixed, i);
        check(lower.toLowerCase(Locale.ROOT) == lower && lower.equals(new String(lower.toCharArray())), "unchanged case", lower, "");
    }

    static int whichConstant(String s) {
        return switch (s) {
            case "" -> 0;
            case "a" -> 1;
            default -> "abab".equals(s) ? 2 : s.equals("ababa") ? 3 : s.equals("abababababab") ? 4 : s.equals("ababababababa") ? 5 : s.equals("a\u0161\u0161") ? 6
                : s.equals("abababababababababababababababababab") ? 7 : s.equals("ababababababababababababababababababa") ? 8 : -1;
        };
    }

    static void compareWithConstants() {
        char[] a = similar(CONSTANTS[random.nextInt(CONSTANTS.length)].toCharArray());
        int expected = CONSTANTS.length - 1;
        while (expected >= 0 && order(a, CONSTANTS[expected].toCharArray()) != 0) expected--;
        check(whichConstant(new String(a)) == expected, "equals", new String(a), expected);
    }

    static String digits(long n) {
        return n <= -10 || n >= 10 ? digits(n / 10) + (char) ('0' + Math.abs(n % 10)) : (n < 0 ? "-" : "") + (char) ('0' + Math.abs(n));
    }

    static void parse(String text) {
        Object[] results = new Object[4];
        try { results[0] = Long.parseLong(text); results[1] = Integer.parseInt(text); } catch (NumberFormatException e) { checks++; }
        try { results[2] = Long.parseLong(text, 10); results[3] = Integer.parseInt(text, 10); } catch (NumberFormatException e) { checks++; }
        check(Objects.equals(results[0], results[2]) && Objects.equals(results[1], results[3]), "parsing", text, "");
    }

    static void print(long n) {
        check(Long.toString(n).equals(digits(n)) && Integer.toString((int) n).equals(digits((int) n)), "toString", digits(n), "");
        check(new StringBuilder("<").append(n).append((int) n).toString().equals("<" + digits(n) + digits((int) n)), "append", digits(n), "");
        char[] spoilt = digits(n).toCharArray();
        spoilt[random.nextInt(spoilt.length)] = "0+-/:9\u00b5\u0663".charAt(random.nextInt(8));
        parse(digits(n));
        if (random.nextInt(8) == 0) parse(new String(spoilt));
    }

    public static void main(String[] args) {
        for (int round = 0; round < 4000; round++) {
            char[] a = chars(round % 16 == 0 ? random.nextInt(700) : random.nextInt(42)), b = similar(a);
            String s = new String(a), t = new String(b);
            compare(a, b, s, t);
            search(a, b, s, t);
            if (round % 4 == 0) convert(a, s);
            if (round % 2 == 0) rebuild(a, s);
            compareWithConstants();
            print(random.nextLong() >> random.nextInt(64));
        }
        for (long power = 1; power > 0; power *= 10) for (int i = -1; i <= 1; i++) { print(power + i); print(i - power); }
        print(Long.MIN_VALUE);
        print(Integer.MIN_VALUE);
        for (String text : new String[] {null, "", "-", "+", "-0", "2147483648", "-2147483649", "9223372036854775808", "-9223372036854775809", "00000000000000000000001"}) parse(text);
        check("TITLE".toLowerCase(Locale.of("tr")).equals("t\u0131tle") && "x,y,".repeat(700).split(",").length == 1400, "refusal", "", "");
        String huge = "a".repeat((16 << 20) + 1); // too long for a routine
        check(huge.indexOf('a') == 0 && huge.indexOf("aa", 1) == 1 && huge.compareTo("a") == 16 << 20, "refusal", "", "");
        System.out.println(checks + " checks");
    }
}
