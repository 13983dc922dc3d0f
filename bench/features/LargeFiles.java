// File I/O, large: 16 MB are written by a channel, and read back by a stream, a channel, a buffered stream and a map.
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.LongSupplier;

public final class LargeFiles implements LongSupplier {
    private static final int FILE_BYTES = 16 << 20;

    private final Path path = Files.createTempFile("large-files", null);
    private final ByteBuffer direct = ByteBuffer.allocateDirect(256 << 10);
    private final byte[] block = new byte[64 << 10];

    public LargeFiles() throws IOException {
        path.toFile().deleteOnExit();
    }

    private void write(FileChannel channel) throws IOException {
        for (long value = 0; channel.position() < FILE_BYTES;) {
            for (direct.clear(); direct.hasRemaining();) {
                direct.putLong(value += 0x9e3779b97f4a7c15L);
            }
            for (direct.flip(); direct.hasRemaining();) {
                channel.write(direct);
            }
        }
    }

    private long readBlocks(FileChannel channel) throws IOException {
        long sum = 0;
        try (FileInputStream in = new FileInputStream(path.toFile())) {
            while (in.readNBytes(block, 0, block.length) > 0) {
                sum += block[100];
            }
        }
        for (long position = 0; position < FILE_BYTES; position += direct.capacity()) {
            channel.read(direct.clear(), position);
            sum += direct.getInt(0);
        }
        return sum;
    }

    private long readRecords() throws IOException {
        long sum = 0;
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(path.toFile())))) {
            for (int i = 0; i < 100_000; i++) {
                sum += in.readInt() ^ in.readLong();
            }
        }
        return sum;
    }

    private static long scan(ByteBuffer mapped) {
        long sum = 0;
        while (mapped.hasRemaining()) {
            sum += mapped.getLong() >>> 8;
        }
        return sum;
    }

    @Override
    public long getAsLong() {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            write(channel);
            return readBlocks(channel) + readRecords() + scan(channel.map(FileChannel.MapMode.READ_ONLY, 0, FILE_BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
