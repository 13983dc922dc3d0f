package soak;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

/** Sends requests at a steady rate, over connections that it keeps replacing, and checks every reply. */
final class Client {
    static final LongAdder REPLIES = new LongAdder();
    private static final int REQUESTS_PER_CONNECTION = 100, REPLY_MILLIS = 120_000;

    static void run(ServerSocket server, Ticker ticker, long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        for (;;) {
            try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                socket.setTcpNoDelay(true);
                socket.setSoTimeout(REPLY_MILLIS);
                for (int i = 0; i < REQUESTS_PER_CONNECTION; i++) {
                    ticker.await();
                    request(socket, random);
                }
            }
        }
    }

    private static void request(Socket socket, SplittableRandom random) throws IOException {
        Service.Operation operation = Service.Operation.values()[random.nextInt(Service.Operation.values().length)];
        long start = random.nextLong(1L << 40);
        ByteBuffer message = ByteBuffer.allocate(Server.MESSAGE_BYTES);
        message.putInt(random.nextInt(Server.SLOTS)).putInt(operation.ordinal()).putLong(start);
        socket.getOutputStream().write(message.array());
        new DataInputStream(socket.getInputStream()).readFully(message.array());
        long generation = message.getLong(0), result = message.getLong(8);
        if (result != Service.expected(generation, start))
            throw new AssertionError("generation " + generation + " answered " + operation + " of " + start + " with " + result);
        REPLIES.increment();
    }
}
