/* Every -XX flag. A flag has HotSpot's name where it has HotSpot's meaning. */
#ifndef KILN_FLAG_TABLE_H
#define KILN_FLAG_TABLE_H
#include <stdint.h>

/* Types: BOOL; INT; SIZE, in bytes with an optional k, m or g; DOUBLE; STRING. The range is for numbers. */
/* clang-format off */
/*    type    name, default, least, most, description */
#define FOR_EACH_FLAG(X) \
    X(SIZE,   InitialHeapSize, 0, 0, 30L << 30, "Heap size at the start (-Xms); 0 lets kiln choose") \
    X(SIZE,   MaxHeapSize, 0, 0, 30L << 30, "Largest heap (-Xmx); 0 takes a share of MaxRAM") \
    X(SIZE,   NewSize, 0, 0, 30L << 30, "Nursery size (-Xmn); 0 lets kiln choose") \
    X(SIZE,   MaxRAM, 0, 0, 1L << 50, "Memory that the default heap is a share of; 0 is the machine's, or the container's limit") \
    X(DOUBLE, MaxRAMPercentage, 25, 0, 100, "The largest heap's share of MaxRAM, but at least 128m") \
    X(DOUBLE, MinRAMPercentage, 50, 0, 100, "Its share where this gives less than 128m") \
    X(DOUBLE, InitialRAMPercentage, 0, 0, 100, "The initial heap's share of MaxRAM; 0 lets kiln choose") \
    X(BOOL,   UseContainerSupport, true, 0, 1, "Heed the memory limit and CPU quota of control groups") \
    X(STRING, ContainerRoot, NULL, 0, 0, "The folder in which the VM looks for proc/self/cgroup and sys/fs/cgroup, in place of /") \
    X(BOOL,   AlwaysPreTouch, false, 0, 1, "Touch the pages of the initial heap at the start") \
    X(BOOL,   DisableExplicitGC, false, 0, 1, "System.gc() does nothing") \
    X(BOOL,   ExitOnOutOfMemoryError, false, 0, 1, "Exit with status 3 when the heap runs out") \
    X(BOOL,   UseTransparentHugePages, true, 0, 1, "Ask the kernel for huge pages under the heap") \
    X(INT,    ActiveProcessorCount, -1, -1, 1 << 16, "Processors that the VM counts on; by default those of its affinity mask and CPU quota") \
    X(BOOL,   UseCompressedOops, true, 0, 1, "Always on: a reference in the heap is 32 bits") \
    X(BOOL,   UseCompressedClassPointers, true, 0, 1, "Always on: an object names its class in 32 bits") \
    X(INT,    ObjectAlignmentInBytes, 8, 8, 8, "Objects start at multiples of this") \
    X(SIZE,   MaxDirectMemorySize, 0, 0, 1L << 50, "Most memory in direct buffers; by default as much as the largest heap") \
    X(INT,    AutoBoxCacheMax, 128, 0, INT32_MAX, "If given, the largest int whose box is cached") \
    X(BOOL,   RegisterFinalizers, true, 0, 1, "Run finalize() methods (--finalization=disabled turns it off)") \
    X(BOOL,   ReduceSignalUsage, false, 0, 1, "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone (-Xrs)") \
    X(INT,    ThreadStackSize, 1024, 128, 1 << 20, "Stack size of a thread in KB (-Xss)") \
    X(BOOL,   PrintGC, false, 0, 1, "Print a line for each collection (-verbose:gc)") \
    X(BOOL,   PrintClassLoading, false, 0, 1, "Print a line for each class loaded (-verbose:class)") \
    X(STRING, GCLog, "stdout", 0, 0, "Where PrintGC writes: stdout, stderr or a file (-Xlog:gc:FILE)") \
    X(STRING, ClassLoadingLog, "stdout", 0, 0, "The same for PrintClassLoading (-Xlog:class+load:FILE)") \
    X(BOOL,   ClassUnloading, true, 0, 1, "Collect unreachable class loaders with their classes (-Xnoclassgc turns it off)") \
    X(BOOL,   BytecodeVerificationRemote, true, 0, 1, "Verify the classes of loaders other than the boot loader") \
    X(BOOL,   BytecodeVerificationLocal, false, 0, 1, "Verify the boot loader's classes") \
    X(BOOL,   ShowCodeDetailsInExceptionMessages, true, 0, 1, "Say in a NullPointerException what was null") \
    X(BOOL,   ShowHiddenFrames, false, 0, 1, "Keep the frames of lambdas and method handles in stack traces") \
    X(INT,    MaxJavaStackTraceDepth, 1024, 0, 1 << 30, "Most frames in an exception's stack trace; 0 is all") \
    X(STRING, ReflectionAccessor, "handle", 0, 0, "How Method.invoke and Constructor.newInstance call: handle, native or inflate") \
    X(INT,    ReflectionInflationThreshold, 15, 0, INT32_MAX, "Native calls of a member before inflate generates its accessor") \
    X(BOOL,   UseReflectionAdapters, true, 0, 1, "Off: the handle accessors and fields go through lambda forms, as on HotSpot") \
    X(STRING, ReflectionTrace, NULL, 0, 0, "At exit, write what reflection reached to this file, as GraalVM's reachability-metadata.json") \
    X(BOOL,   UseCompiler, true, 0, 1, "Compile hot methods (-Xint turns it off)") \
    X(BOOL,   UseInterpreter, true, 0, 1, "Off (-Xcomp): compile each method before its first call") \
    X(BOOL,   BackgroundCompilation, true, 0, 1, "Off (-Xbatch): a thread waits for the compile that it asked for") \
    X(BOOL,   TieredCompilation, true, 0, 1, "Off: methods go from the interpreter straight to tier 4") \
    X(INT,    TieredStopAtLevel, 4, 0, 4, "Highest tier; 1 and 2 are tier 3 without profiling") \
    X(INT,    CICompilerCount, 0, 0, 64, "Number of compiler workers; 0 lets kiln choose") \
    X(DOUBLE, CompileThresholdScaling, 1.0, 0, 1e6, "Multiplies every threshold; 0 is -Xint") \
    X(INT,    Tier0ProfilingThreshold, 200, 0, 1 << 30, "Calls before the interpreter profiles a method") \
    X(INT,    Tier3InvocationThreshold, 2000, 0, 1 << 30, "Calls before tier 3") \
    X(INT,    Tier3BackEdgeThreshold, 60000, 0, 1 << 30, "Loop iterations before tier 3, with on-stack replacement") \
    X(INT,    Tier4InvocationThreshold, 15000, 0, 1 << 30, "Profiled calls before tier 4") \
    X(INT,    Tier4BackEdgeThreshold, 200000, 0, 1 << 30, "Profiled loop iterations before tier 4, with on-stack replacement") \
    X(BOOL,   UseOnStackReplacement, true, 0, 1, "Move running loops into compiled code") \
    X(SIZE,   ReservedCodeCacheSize, 240L << 20, 64L << 10, 496L << 20, "Most memory for compiled code") \
    X(STRING, CompilerWorker, NULL, 0, 0, "The worker's program; by default kiln-worker beside libjvm.so") \
    X(INT,    CompilerTimeout, 60000, 1, 1 << 30, "Milliseconds after which a worker counts as hung") \
    X(STRING, CompileCommand, NULL, 0, 0, "exclude, compileonly, inline, dontinline or blackhole, and a method pattern; or quiet. May be repeated") \
    X(STRING, CompileCommandFile, NULL, 0, 0, "A file with one such command on each line. May be repeated") \
    X(STRING, CompileOnly, NULL, 0, 0, "Method patterns for the command compileonly, with commas between") \
    X(BOOL,   Inline, true, 0, 1, "Inline calls") \
    X(INT,    MaxInlineSize, 35, 0, 1 << 16, "Most bytecode bytes of an inlined method") \
    X(INT,    FreqInlineSize, 325, 0, 1 << 16, "The same at a frequent call; a hot spot takes twice as many") \
    X(INT,    MaxInlineLevel, 15, 0, 100, "Most nested inlined calls") \
    X(INT,    InlineNodeBudget, 1200, 0, 1 << 20, "IR nodes that inlining may fill, best calls first") \
    X(INT,    HotInlineNodeBudget, 4000, 0, 1 << 20, "The same in a hot spot, which is a method that sampling finds the program in") \
    X(INT,    HotSpotSampleInterval, 10, 0, 1 << 20, "Least milliseconds between two samples that look for hot spots; 0 takes none") \
    X(BOOL,   AssumeFinalFields, true, 0, 1, "Assume that final fields keep their values, until reflection or Unsafe could set them") \
    X(BOOL,   DoEscapeAnalysis, true, 0, 1, "Replace objects that do not escape by their fields") \
    X(STRING, DisablePasses, NULL, 0, 0, "Names of IR passes to skip, with commas between") \
    X(STRING, PrintIR, NULL, 0, 0, "Names of passes after which to print the IR, or all") \
    X(BOOL,   CITime, false, 0, 1, "At exit, print the time of each pass and of the other steps of compilation") \
    X(BOOL,   PrintCompilation, false, 0, 1, "Print a line when code is installed or made not entrant") \
    X(BOOL,   PrintInlining, false, 0, 1, "Print each inlining decision") \
    X(BOOL,   PrintEliminateAllocations, false, 0, 1, "Print each allocation that is removed, or moved to rarer paths") \
    X(BOOL,   PrintDeoptimization, false, 0, 1, "Print a line for each frame that is deoptimized") \
    X(BOOL,   PerfMap, false, 0, 1, "Name compiled methods for perf, in /tmp/perf-PID.map") \
    X(BOOL,   PrintFlagsFinal, false, 0, 1, "Print every flag with its value") \
    X(BOOL,   PrintCommandLineFlags, false, 0, 1, "Print the flags that options or ergonomics have set") \
    X(BOOL,   IgnoreUnrecognizedVMOptions, false, 0, 1, "Warn of an unknown option and go on") \
    X(BOOL,   UnlockDiagnosticVMOptions, false, 0, 1, "No effect, as no flag is locked; HotSpot needs it for PrintInlining") \
    X(BOOL,   UnlockExperimentalVMOptions, false, 0, 1, "No effect, as no flag is locked; HotSpot needs it for blackholes") \
    X(INT,    CollectEvery, 0, 0, 1 << 30, "Stress: collect at every Nth allocation") \
    X(INT,    DeoptimizeEvery, 0, 0, 1 << 30, "Stress: deoptimize at every Nth guard") \
    X(BOOL,   StressHotSpots, false, 0, 1, "Stress: inline into every method as if it were a hot spot") \
    X(BOOL,   VerifyHeap, false, 0, 1, "Stress: check the heap before and after each collection") \
    X(BOOL,   VerifyIR, false, 0, 1, "Stress: check the IR after each pass") \
    X(BOOL,   VerifyMetadata, false, 0, 1, "Stress: at exit, check that metadata holds no malloc or libjvm.so address")
/* clang-format on */
#endif
