// flags: -Xmx64m
// The platform's MBean server starts, and each attribute of each bean has a value or is declared unsupported.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import javax.management.*;

public class PlatformServer {
    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Xmx64m"));
        System.out.println(runtime.getPid() == ProcessHandle.current().pid());
        System.out.println(runtime.getUptime() > 0 && runtime.getStartTime() < System.currentTimeMillis());

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Object() {};
        System.out.println(classes.getTotalLoadedClassCount() > loaded);

        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        flags.getDiagnosticOptions();
        for (String flag : new String[] {"MaxHeapSize", "UseCompressedOops", "CompileThresholdScaling", "Absent"}) {
            try {
                System.out.println(flags.getVMOption(flag).getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
