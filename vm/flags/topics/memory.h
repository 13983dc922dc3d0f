/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_MEMORY_FLAG(X) \
    X(SIZE,   InitialHeapSize, 0, 0, 30L << 30, "Heap size at the start (-Xms); 0 lets kiln choose") \
    X(SIZE,   MaxHeapSize, 0, 0, 30L << 30, "Largest heap (-Xmx); 0 takes a share of MaxRAM") \
    X(SIZE,   NewSize, 0, 0, 30L << 30, "Nursery size (-Xmn); 0 lets kiln choose") \
    X(SIZE,   MaxRAM, 0, 0, 1L << 50, "Memory that the default heap is a share of; 0 is the machine's, or the container's limit") \
    X(DOUBLE, MaxRAMPercentage, 25, 0, 100, "The largest heap's share of MaxRAM, but at least 128m") \
    X(DOUBLE, MinRAMPercentage, 50, 0, 100, "Its share where this gives less than 128m") \
    X(DOUBLE, InitialRAMPercentage, 0, 0, 100, "The initial heap's share of MaxRAM; 0 lets kiln choose") \
    X(BOOL,   UseContainerSupport, true, 0, 1, "Heed the memory limit and CPU quota of control groups") \
    X(STRING, ContainerRoot, NULL, 0, 0, "The folder in which the VM looks for proc/self/cgroup and sys/fs/cgroup, in place of /") \
    X(INT,    ParallelGCThreads, 0, 0, 256, "Most threads that work on a collection; 0 is one for each processor") \
    X(INT,    ParallelGCDelay, 150, 0, 1 << 30, "Microseconds that a collection works alone before it wakes helpers") \
    X(INT,    IdleGCDelay, 4000, 0, 1 << 30, "Milliseconds without work after which free memory goes back to the system; 0 for never") \
    X(BOOL,   AlwaysPreTouch, false, 0, 1, "Touch the pages of the initial heap at the start") \
    X(BOOL,   DisableExplicitGC, false, 0, 1, "System.gc() does nothing") \
    X(BOOL,   ExitOnOutOfMemoryError, false, 0, 1, "Exit with status 3 when the heap or class metadata runs out") \
    X(BOOL,   UseTransparentHugePages, true, 0, 1, "Ask the kernel for huge pages under the heap and the code cache") \
    X(INT,    ActiveProcessorCount, -1, -1, 1 << 16, "Processors that the VM counts on; by default those of its affinity mask and CPU quota") \
    X(BOOL,   UseCompressedOops, true, 0, 1, "Always on: a reference in the heap is 32 bits") \
    X(BOOL,   UseCompressedClassPointers, true, 0, 1, "Always on: an object names its class in 32 bits") \
    X(INT,    ObjectAlignmentInBytes, 8, 8, 8, "Objects start at multiples of this") \
    X(SIZE,   MaxDirectMemorySize, 0, 0, 1L << 50, "Most memory in direct buffers; by default as much as the largest heap") \
    X(INT,    AutoBoxCacheMax, 128, 0, INT32_MAX, "If given, the largest int whose box is cached")
