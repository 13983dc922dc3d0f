/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_PROFILERS_FLAG(X) \
    X(STRING, CPUProfile, NULL, 0, 0, "Sample CPU time, and at exit write collapsed stacks to this file") \
    X(STRING, AllocationProfile, NULL, 0, 0, "Sample allocation, and at exit write collapsed stacks to this file") \
    X(BOOL,   PrintSamples, false, 0, 1, "At exit, print CPU time by tier and method, and the top sites of an AllocationProfile") \
    X(INT,    CPUProfileInterval, 4, 1, 60000, "Milliseconds of CPU time between two samples; the kernel's tick is the least that works") \
    X(SIZE,   AllocationProfileInterval, 256L << 10, 8, 1L << 30, "Bytes allocated between two samples, on average") \
    X(BOOL,   ProfileLineNumbers, false, 0, 1, "Give every frame of a profile its line number") \
    X(BOOL,   PerfMap, false, 0, 1, "Name compiled methods for perf, in /tmp/perf-PID.map") \
    X(STRING, PerfJitDump, NULL, 0, 0, "A folder for jit-PID.dump, which gives perf inject --jit the code and its lines") \
    X(BOOL,   GDBSymbols, false, 0, 1, "Name compiled methods for gdb") \
    X(BOOL,   DisableAttachMechanism, false, 0, 1, "Refuse jcmd, jstack, jmap and jinfo") \
    X(BOOL,   StartAttachListener, false, 0, 1, "Listen for those tools from the start, not from their first signal") \
    X(BOOL,   UsePerfData, true, 0, 1, "Write the file by which jps finds the VM") \
    X(BOOL,   PerfDisableSharedMem, false, 0, 1, "The same as -UsePerfData") \
    X(BOOL,   HeapDumpOnOutOfMemoryError, false, 0, 1, "Dump the heap when it first runs out") \
    X(STRING, HeapDumpPath, NULL, 0, 0, "The file or folder for that dump; by default java_pidPID.hprof") \
    X(INT,    HeapDumpGzipLevel, 0, 0, 9, "Compress that dump at this level; 0 does not")
