// Socket I/O, large: 200 loopback connections, with a virtual thread at each end, fetch replies of up to 256 KB.
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

public final class SocketCrowd implements LongSupplier {
    private static final int CONNECTIONS = 200;
    private static final byte[] CONTENT = new byte[256 << 10];

    private final Socket[] clients = new Socket[CONNECTIONS];

    public SocketCrowd() throws IOException {
        for (int i = 0; i < CONTENT.length; i++) {
            CONTENT[i] = (byte) (i * i >> 7);
        }
        try (ServerSocket listener = new ServerSocket(0, CONNECTIONS, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < CONNECTIONS; i++) {
                clients[i] = new Socket(listener.getInetAddress(), listener.getLocalPort());
                clients[i].setTcpNoDelay(true);
                Socket served = listener.accept();
                served.setTcpNoDelay(true);
                Thread.startVirtualThread(() -> serve(served));
            }
        }
    }

    private static void serve(Socket socket) {
        byte[] request = new byte[Integer.BYTES];
        try (socket) {
            while (socket.getInputStream().readNBytes(request, 0, request.length) == request.length) {
                socket.getOutputStream().write(CONTENT, 0, ByteBuffer.wrap(request).getInt());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long fetch(Socket socket, int number) {
        long sum = 0;
        byte[] block = new byte[16 << 10];
        try {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            for (int size : new int[] {100 + number, 4000, number % 4 == 0 ? CONTENT.length : 20_000}) {
                out.writeInt(size);
                for (int left = size; left > 0; left -= block.length) {
                    int count = Math.min(left, block.length);
                    in.readFully(block, 0, count);
                    sum += block[count - 1];
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sum;
    }

    @Override
    public long getAsLong() {
        LongAdder sum = new LongAdder();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < CONNECTIONS; i++) {
                int number = i;
                threads.execute(() -> sum.add(fetch(clients[number], number)));
            }
        }
        return sum.sum();
    }
}
