package soak;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** Runs the server and its clients, and prints what only the VM can measure for bench/soak/run. It never asks for a
 * collection: the VM has to see the need by itself. Arguments: seconds, requests and plug-ins a second. */
public final class Soak {
    private static final int CLIENTS = 8, SAMPLES_PER_SECOND = 4;
    private static final int MAPPED_BYTES = 4, USED_BYTES = 7, MALLINFO_FIELDS = 10;
    private static final MethodHandle MALLINFO = Linker.nativeLinker().downcallHandle(
            Linker.nativeLinker().defaultLookup().findOrThrow("mallinfo2"),
            FunctionDescriptor.of(MemoryLayout.structLayout(MemoryLayout.sequenceLayout(MALLINFO_FIELDS, JAVA_LONG))));

    interface Task { void run() throws Throwable; }

    public static void main(String[] args) throws Throwable {
        double seconds = Double.parseDouble(args[0]), rate = Double.parseDouble(args[1]), churn = Double.parseDouble(args[2]);
        Server server = new Server();
        start(false, server::acceptForEver);
        start(false, () -> {
            for (Ticker ticker = new Ticker(churn);; ticker.await()) server.replacePlugin();
        });
        for (int i = 0; i < CLIENTS; i++) {
            int seed = i;
            start(i % 2 == 0, () -> Client.run(server.socket, new Ticker(rate / CLIENTS), seed));
        }
        Ticker ticker = new Ticker(SAMPLES_PER_SECOND);
        for (int i = 0; i < seconds * SAMPLES_PER_SECOND; i++) {
            ticker.await();
            printSample(server);
        }
    }

    /** Any failure ends the soak. */
    static void start(boolean isVirtual, Task task) {
        (isVirtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon()).start(() -> {
            try {
                task.run();
            } catch (Throwable failure) {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        });
    }

    private static void printSample(Server server) throws Throwable {
        long metadata = 0, code = 0, heap = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) metadata = pool.getUsage().getCommitted();
            if (pool.getName().startsWith("Code")) code += pool.getUsage().getUsed();
            if (pool.getName().endsWith("Old Gen")) heap = pool.getCollectionUsage().getUsed();
        }
        System.out.print("sample replies=%d plugins=%d unloaded=%d malloc=%d metadata=%d code=%d heap=%d\n".formatted(
                Client.REPLIES.sum(), server.generation, ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount(),
                mallocBytes(), metadata, code, heap));
    }

    private static long mallocBytes() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = (MemorySegment) MALLINFO.invokeExact((SegmentAllocator) arena);
            return info.getAtIndex(JAVA_LONG, MAPPED_BYTES) + info.getAtIndex(JAVA_LONG, USED_BYTES);
        }
    }
}
