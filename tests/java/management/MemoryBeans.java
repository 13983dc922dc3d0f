// flags: -Xmx128m
// Pools, collectors, thresholds and notifications follow what the program does to the heap.
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static final int MB = 1 << 20;
    static Object kept;

    static long total(Map<String, MemoryUsage> usages) {
        return usages.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum();
    }

    public static void main(String[] args) throws Exception {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        System.out.println("most: " + (memory.getHeapMemoryUsage().getMax() == Runtime.getRuntime().maxMemory()));
        System.out.println("non-heap: " + (memory.getNonHeapMemoryUsage().getUsed() > 100_000));
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
                .findFirst().orElseThrow();

        BlockingQueue<String> crossings = new LinkedBlockingQueue<>();
        ((NotificationEmitter) memory).addNotificationListener((n, _) -> crossings.add(n.getType()), null, null);
        old.setUsageThreshold(24 * MB);
        old.setCollectionUsageThreshold(24 * MB);
        Thread filler = new Thread(() -> kept = new byte[30 * MB]); // leaves no stale pointer on this stack
        filler.start();
        filler.join();
        System.gc();
        Set<String> kinds = new TreeSet<>();
        while (kinds.size() < 2) kinds.add(crossings.take());
        System.out.println(kinds + " " + old.getUsageThresholdCount());
        System.out.println("after collection: " + (old.getCollectionUsage().getUsed() > 30 * MB));

        BlockingQueue<GarbageCollectionNotificationInfo> announced = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            ((NotificationEmitter) collector).addNotificationListener(
                    (n, _) -> announced.add(GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData())),
                    null, null);
        long before = collections();
        kept = null;
        System.gc();
        System.out.println("counted: " + (collections() > before));
        GarbageCollectionNotificationInfo news;
        do news = announced.take(); while (!news.getGcCause().equals("System.gc()"));
        GcInfo info = news.getGcInfo();
        System.out.println(news.getGcAction() + ", freed: "
                + (total(info.getMemoryUsageBeforeGc()) - total(info.getMemoryUsageAfterGc()) > 25 * MB));
        for (var collector : ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class))
            if (collector.getName().equals(news.getGcName()))
                System.out.println("last: " + (collector.getLastGcInfo().getId() == collector.getCollectionCount()));

        System.out.println("peak: " + (old.getPeakUsage().getUsed() > 30 * MB));
        old.resetPeakUsage();
        System.out.println("peak after a reset: " + (old.getPeakUsage().getUsed() > 30 * MB));
    }
}
