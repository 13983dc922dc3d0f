package soak;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Answers (slot, operation, start) with (generation, result), on a new thread for each connection. */
final class Server {
    static final int SLOTS = 4, MESSAGE_BYTES = 16;

    final ServerSocket socket = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"));
    private final AtomicReferenceArray<Service> plugins = new AtomicReferenceArray<>(SLOTS);
    volatile long generation;

    Server() throws IOException, ReflectiveOperationException {
        for (int slot = 0; slot < SLOTS; slot++) plugins.set(slot, PluginLoader.load(++generation));
    }

    /** Each slot's plug-in lasts five times as long as the one before, so they end in different tiers. */
    void replacePlugin() throws ReflectiveOperationException {
        int slot = 0;
        for (long rest = ++generation; rest % 5 == 0 && slot < SLOTS - 1; rest /= 5) slot++;
        plugins.set(slot, PluginLoader.load(generation));
    }

    void acceptForEver() throws IOException {
        for (boolean isVirtual = false;; isVirtual = !isVirtual) {
            Socket connection = socket.accept();
            Soak.start(isVirtual, () -> serve(connection));
        }
    }

    private void serve(Socket connection) throws Throwable {
        try (connection) {
            connection.setTcpNoDelay(true);
            ByteBuffer message = ByteBuffer.allocate(MESSAGE_BYTES);
            while (connection.getInputStream().readNBytes(message.array(), 0, MESSAGE_BYTES) == MESSAGE_BYTES) {
                Service plugin = plugins.get(message.getInt(0));
                long result = plugin.serve(Service.Operation.values()[message.getInt(4)], message.getLong(8));
                connection.getOutputStream().write(message.putLong(0, plugin.generation()).putLong(8, result).array());
            }
        }
    }
}
