import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What small programs mostly ask of the class library. */
final class Library {
    private static final List<String> WORDS = List.of("pear", "fig", "apple", "fig");

    private final List<Object> results = new ArrayList<>();

    static void train() throws Exception {
        Library library = new Library();
        library.streams();
        library.text();
        library.collections();
        library.files();
        library.time();
        library.reflection();
    }

    private void add(Object... values) {
        for (Object value : values)
            results.add(String.valueOf(value));
    }

    private void streams() {
        add(WORDS.stream().filter(word -> word.length() > 3).map(String::toUpperCase).collect(Collectors.joining(", ")),
                new ArrayList<>(WORDS).stream().sorted().distinct().limit(2).toList(),
                WORDS.stream().sorted(Comparator.comparing(String::length).reversed().thenComparing(word -> word))
                        .collect(Collectors.toList()),
                WORDS.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting())),
                WORDS.stream().collect(Collectors.groupingBy(String::length)),
                WORDS.stream().collect(Collectors.toMap(word -> word, String::length, Integer::sum)),
                WORDS.stream().collect(Collectors.toSet()).size(), WORDS.stream().mapToInt(String::length).sum(),
                WORDS.stream().mapToDouble(String::length).average(), WORDS.stream().mapToLong(String::length).max(),
                WORDS.stream().max(Comparator.comparingInt(String::length)), WORDS.stream().anyMatch(String::isEmpty),
                Stream.of(WORDS, WORDS).flatMap(List::stream).findFirst(), Stream.of(1, 2).reduce(0, Integer::sum),
                IntStream.range(0, 4).filter(i -> i > 0).map(i -> i * i).boxed().count(),
                IntStream.rangeClosed(1, 2).mapToObj(Integer::toString).toArray(String[]::new).length,
                Arrays.stream(new int[] {1, 2}).sum(), Optional.of("a").map(String::length).orElse(0));
        WORDS.stream().forEach(results::add);
    }

    private void text() {
        add(String.format("%-8s|%04d|%s%n", "a", 1, 2L), "a  b".replaceAll("\\s+", " "), "a,b".split(",").length,
                "a b".split("\\s+").length, "abc".matches("[a-z]*"), String.join("-", WORDS), " a ".strip().repeat(2),
                "Ab".toLowerCase().replace("a", "b"), 1.5, 1.5f, Double.parseDouble("2.5"), "%.2f %x".formatted(1.5, 2),
                new BigDecimal("1.25").add(BigDecimal.ONE), BigInteger.TWO.pow(70));
        Matcher matcher = Pattern.compile("^(\\w+)@(\\d{1,3}|[a-c]+)\\.?.*$").matcher("user@12.x");
        add(matcher.find() ? matcher.group(1) : null);
        System.out.printf("%d %s%n", 1, "a");
        StringWriter trace = new StringWriter();
        new IllegalStateException("a", new RuntimeException()).printStackTrace(new PrintWriter(trace));
    }

    private void collections() {
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(),
                new TreeMap<>(), new ConcurrentHashMap<>())) {
            for (String word : WORDS)
                map.merge(word, 1, Integer::sum);
            map.computeIfAbsent("plum", String::length);
            map.forEach((key, value) -> results.add(key));
            add(map, map.keySet(), map.values(), map.getOrDefault("a", 0));
        }
        List<String> list = new ArrayList<>(WORDS);
        Collections.sort(list);
        list.removeIf(String::isEmpty);
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        AtomicReference<String> reference = new AtomicReference<>();
        add(new HashSet<>(list), new ArrayDeque<>(list).poll(), Set.of(1, 2, 3), Map.of("a", 1, "b", 2),
                Arrays.toString(numbers), Arrays.asList(1, 2), new AtomicInteger().incrementAndGet(),
                reference.compareAndSet(null, "a"));
    }

    private void files() throws IOException {
        byte[] bytes = "a\nb\n".getBytes(StandardCharsets.UTF_8);
        add(new BufferedReader(new InputStreamReader(new ByteArrayInputStream(bytes))).readLine());
        Path home = Path.of(System.getProperty("java.home")), release = home.resolve("release");
        if (Files.exists(release))
            add(Files.readString(release), Files.readAllLines(release), Files.size(release));
        try (Stream<Path> entries = Files.list(home)) {
            add(entries.count(), Files.isDirectory(home));
        }
        try (URLClassLoader folder = new URLClassLoader(new URL[] {new File(home.toString()).toURI().toURL()}, null)) {
            add(folder.findResource("release"));
        }
    }

    private void time() {
        LocalDateTime noon = LocalDate.parse("2020-02-29").plusDays(1).atTime(12, 0);
        add(noon, noon.getDayOfWeek(), noon.format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")),
                Duration.between(Instant.EPOCH, Instant.now()), Instant.EPOCH);
    }

    private void reflection() throws ReflectiveOperationException {
        Field field = Library.class.getDeclaredField("results");
        add(field.get(this) == results, String.class.getMethod("length").invoke("a"), Library.class.getSimpleName(),
                Library.class.getDeclaredMethods().length);
    }
}
