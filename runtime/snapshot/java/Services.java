import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The parts of the class library that look at the machine. Their classes are reset, but stay linked and quickened. */
final class Services {
    private final List<Object> results = new ArrayList<>();

    static void train() throws Exception {
        Services services = new Services();
        services.files();
        services.formats();
        services.tasks();
        services.chance();
    }

    private void files() throws IOException {
        Path configuration = Path.of(System.getProperty("java.home"), "lib", "jvm.cfg");
        try (Stream<String> lines = Files.lines(configuration); Stream<Path> tree = Files.walk(configuration)) {
            results.add(lines.count() + tree.filter(Files::isRegularFile).count());
        }
        Files.writeString(Path.of("/dev/null"), "a");
        try (Scanner scanner = new Scanner("a 1\nb\n")) {
            results.addAll(List.of(scanner.next(), scanner.nextInt(), scanner.nextLine(), scanner.hasNextLine()));
        }
    }

    private void formats() {
        results.addAll(List.of(new DecimalFormat("#,##0.00").format(1234.5), MessageFormat.format("{0}", 1),
                String.format("%,d", 1000), ZonedDateTime.now().withZoneSameInstant(ZoneId.of("UTC")).toString(),
                LocalDate.EPOCH.format(DateTimeFormatter.ofPattern("EEE d MMM"))));
    }

    /** No thread starts while the snapshot is made, so nothing may wait for one. */
    private void tasks() throws ExecutionException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        FutureTask<Integer> task = (FutureTask<Integer>) pool.submit(() -> 1);
        task.run();
        pool.shutdownNow();
        CountDownLatch latch = new CountDownLatch(1);
        latch.countDown();
        latch.await();
        results.addAll(List.of(task.get(), new LinkedBlockingQueue<>(results).take(),
                new ConcurrentLinkedQueue<>(results).poll(), new AtomicBoolean().compareAndSet(false, true),
                CompletableFuture.supplyAsync(() -> 1, Runnable::run).thenApply(value -> value + 1).get()));
    }

    private void chance() throws NoSuchAlgorithmException {
        results.addAll(List.of(new Random().nextInt(6), Math.random(), ThreadLocalRandom.current().nextLong(),
                MessageDigest.getInstance("SHA-256").digest(new byte[1])));
    }
}
