// Socket I/O, small: short requests and replies over one loopback connection, with a selector on the serving side.
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.function.LongSupplier;

public final class SocketTurns implements LongSupplier {
    private final Socket client = new Socket();

    public SocketTurns() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open()) {
            client.connect(listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).getLocalAddress());
            client.setTcpNoDelay(true);
            SocketChannel served = listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
            Thread.ofPlatform().daemon().start(() -> echo(served));
        }
    }

    private static void echo(SocketChannel channel) {
        ByteBuffer buffer = ByteBuffer.allocate(256);
        try (Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            while (selector.select() >= 0 && channel.read(buffer.clear()) >= 0) {
                selector.selectedKeys().clear();
                for (buffer.flip(); buffer.hasRemaining();) {
                    channel.write(buffer);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long getAsLong() {
        byte[] message = new byte[64];
        long sum = 0;
        try {
            OutputStream out = client.getOutputStream();
            DataInputStream in = new DataInputStream(client.getInputStream());
            for (int i = 0; i < 400; i++) {
                message[i % message.length] += (byte) i;
                out.write(message);
                in.readFully(message);
                sum = sum * 31 + message[i % message.length];
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sum;
    }
}
