// The VM's running totals, from the management beans.
package kiln.warmup;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;

final class Counters {
    static final long UNKNOWN = -1;

    private final ArrayList<GarbageCollectorMXBean> collectors = new ArrayList<>();
    private CompilationMXBean compiler;
    private ThreadMXBean threads;

    Counters(boolean wanted) {
        if (!wanted) {
            return;
        }
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (!collector.getName().endsWith("Cycles")) { // a concurrent collector has another bean for its pauses
                collectors.add(collector);
            }
        }
        compiler = ManagementFactory.getCompilationMXBean();
        if (compiler != null && !compiler.isCompilationTimeMonitoringSupported()) {
            compiler = null;
        }
        try {
            threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            threads.getTotalThreadAllocatedBytes();
        } catch (LinkageError | ClassCastException | UnsupportedOperationException tooOld) {
            threads = null;
        }
    }

    long gcMillis() {
        long total = collectors.size() == 0 ? UNKNOWN : 0;
        for (int i = 0; i < collectors.size(); i++) {
            total += collectors.get(i).getCollectionTime();
        }
        return total;
    }

    long compileMillis() {
        return compiler == null ? UNKNOWN : compiler.getTotalCompilationTime();
    }

    long allocatedBytes() {
        return threads == null ? UNKNOWN : threads.getTotalThreadAllocatedBytes();
    }
}
