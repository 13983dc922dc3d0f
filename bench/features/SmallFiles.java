// File I/O, small: a folder of short files is walked, and each is looked at, rewritten and read in little pieces.
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

public final class SmallFiles implements LongSupplier {
    private final Path folder;
    private final byte[] piece = new byte[32];

    public SmallFiles() throws IOException {
        folder = Files.createTempDirectory("small-files");
        folder.toFile().deleteOnExit();
        for (int i = 0; i < 200; i++) {
            Files.writeString(folder.resolve("note" + i), ("line " + i + "\n").repeat(20)).toFile().deleteOnExit();
        }
    }

    private long visit(Path path) throws IOException {
        File file = path.toFile();
        long sum = Files.size(path) + (file.isFile() ? 1 : 0);
        try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
            out.seek(2);
            out.write(new byte[] {'m', 'b'});
        }
        try (FileInputStream in = new FileInputStream(file)) {
            sum += in.read();
            for (int count; (count = in.read(piece)) > 0;) {
                sum += piece[count - 1];
            }
        }
        try (FileChannel channel = FileChannel.open(path)) {
            for (int position = 0; position < 128; position += piece.length) {
                sum += channel.read(ByteBuffer.wrap(piece), position) * piece[0];
            }
        }
        return sum + Files.readAllLines(path).getLast().hashCode();
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        try (Stream<Path> walk = Files.walk(folder)) {
            for (Path path : walk.filter(Files::isRegularFile).toList()) {
                sum += visit(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sum;
    }
}
