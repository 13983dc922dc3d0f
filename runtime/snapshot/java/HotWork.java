import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/**
 * Makes hot the methods of the JDK that most programs do, so that the build compiles them. A branch that is never taken
 * here is left out of their code, so the data should vary as a program's would. It must be the same in every run, or
 * each build would compile them anew.
 */
public final class HotWork {
    private static final List<Class<?>> TYPES =
            List.of(String.class, ArrayList.class, HashMap.class, StringBuilder.class, BigDecimal.class, Thread.class);

    private final Random random = new Random(1);
    private final List<String> words = new ArrayList<>();
    private long sum;

    /** The argument is the number of rounds. */
    public static void main(String[] arguments) throws IOException {
        HotWork work = new HotWork();
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            work.members();
            work.jar();
            work.strings();
            work.numbers();
            work.collections();
            work.streams();
        }
        System.out.println(work.sum);
    }

    private void members() {
        words.clear();
        for (Class<?> type : TYPES) {
            Method[] methods = type.getMethods();
            for (Method method : methods) {
                words.add(method.getName());
                words.add(method.getReturnType().getName());
                words.add(MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .toMethodDescriptorString());
                sum += method.getModifiers() + (method.equals(methods[0]) ? 1 : 0);
            }
        }
        words.addAll(List.of("", " ", " padded ", "CAPITALS", "a,b,,c", "tab\tand \"quote\""));
        words.sort(null);
    }

    private void jar() throws IOException {
        try (JarFile jar = new JarFile(Path.of(System.getProperty("java.home"), "lib", "jrt-fs.jar").toFile())) {
            jar.stream().forEach(entry -> sum += jar.getEntry(entry.getName()).getSize());
            for (int i = 0; i < words.size(); i += 8)
                sum += jar.getEntry(words.get(i)) == null ? 0 : 1;
            sum += jar.getManifest().getMainAttributes().size();
        }
    }

    private String word() {
        return words.get(random.nextInt(words.size()));
    }

    private void strings() {
        for (int i = 0; i < 300; i++) {
            String a = word(), b = word();
            StringBuilder text = new StringBuilder().append(a).append('.').append(b, 0, b.length() / 2).append(i);
            text.append(a.toCharArray()).append(random.nextLong() >> i).setLength(random.nextInt(text.length()));
            String c = text.toString();
            sum += c.hashCode() + a.hashCode() + a.compareTo(b) + c.indexOf('.') + c.indexOf(b) + c.lastIndexOf('.')
                    + c.indexOf('a', 2) + c.substring(random.nextInt(c.length() + 1)).length() + a.trim().length()
                    + a.replace('.', '/').length() + a.replace("java", "j").length() + a.concat(b).length()
                    + a.toLowerCase(Locale.ROOT).length() + a.toUpperCase(Locale.ROOT).length() + c.split(",").length
                    + new StringJoiner(", ").add(a).add(b).toString().length() + new String(c.toCharArray()).length()
                    + new String(c.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
            for (boolean answer : new boolean[] {a.equals(b), a.equals(a.substring(0, a.length())), c.startsWith(a),
                    c.endsWith(b), a.equalsIgnoreCase(b), c.contains(b), a.isBlank(), a.regionMatches(1, b, 1, 3)})
                sum += answer ? 1 : 0;
            for (int at = 0; at < Math.min(c.length(), 8); at++) {
                char letter = c.charAt(at);
                sum += Character.isLetterOrDigit(letter) || Character.isWhitespace(letter) ? Character.digit(letter, 10)
                        : Character.isJavaIdentifierPart(letter) ? 1 : Character.toUpperCase(letter);
            }
        }
    }

    private void numbers() {
        for (int i = 0; i < 200; i++) {
            int small = random.nextInt() >> i;
            long large = random.nextLong() >> i;
            BigDecimal price = BigDecimal.valueOf(small, i % 3), rate = new BigDecimal(i + "." + i % 20);
            sum += Integer.parseInt(Integer.toString(small)) + Long.parseLong(Long.toString(large))
                    + Integer.toHexString(small).length() + (long) Double.parseDouble(Double.toString(small / 100.0))
                    + price.multiply(rate).add(price).setScale(2, RoundingMode.HALF_UP).toString().length()
                    + price.compareTo(rate);
        }
        int[] numbers = random.ints(400, 0, 1000).toArray();
        Arrays.sort(numbers);
        BitSet bits = new BitSet();
        for (int number : numbers)
            bits.set(number);
        for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1))
            sum += Arrays.binarySearch(numbers, i + i % 2) + (bits.get(i * 2) ? 1 : 0);
    }

    private void collections() {
        for (int i = 0; i < 60; i++) {
            Map<Object, Object> map = i % 3 == 0 ? new HashMap<>() : i % 3 == 1 ? new LinkedHashMap<>()
                    : new ConcurrentHashMap<>();
            ArrayList<Object> list = new ArrayList<>();
            ArrayDeque<Object> queue = new ArrayDeque<>();
            for (int size = random.nextInt(40); size > 0; size--) {
                Object key = size % 3 == 0 ? (Object) size : size % 3 == 1 ? word() : (Object) (long) size;
                map.put(key, map.getOrDefault(key, word()));
                list.add(key);
                queue.add(key);
            }
            for (Map.Entry<Object, Object> entry : map.entrySet())
                list.add(random.nextInt(list.size() + 1), entry.getValue());
            for (Object item : list)
                sum += item == queue.poll() ? 1 : 0;
            while (list.size() > 1)
                list.remove(random.nextInt(list.size()));
            map.clear();
        }
    }

    private void streams() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        StringWriter lines = new StringWriter();
        for (int i = 0; i < 200; i++) {
            out.writeUTF(word());
            out.writeInt(i);
            lines.write(word());
            lines.write('\n');
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        while (in.available() > 0)
            sum += in.readUTF().length() + in.readInt();
        BufferedReader reader = new BufferedReader(new InputStreamReader(
                new ByteArrayInputStream(lines.toString().getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8));
        for (String line; (line = reader.readLine()) != null;)
            sum += line.length();
    }
}
