/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_RUNTIME_FLAG(X) \
    X(BOOL,   RegisterFinalizers, true, 0, 1, "Run finalize() methods (--finalization=disabled turns it off)") \
    X(BOOL,   ReduceSignalUsage, false, 0, 1, "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone (-Xrs)") \
    X(BOOL,   MaxFDLimit, true, 0, 1, "Raise the limit of open files to the hard limit") \
    X(INT,    ThreadStackSize, 1024, 128, 1 << 20, "Stack size of a thread in KB (-Xss); 0 is the default") \
    X(SIZE,   MaxMetaspaceSize, 0, 0, 1L << 50, "Defining a class throws OutOfMemoryError when metadata, which also holds register code, passes twice this; 0 for never") \
    X(BOOL,   ClassUnloading, true, 0, 1, "Collect unreachable class loaders with their classes (-Xnoclassgc turns it off)") \
    X(BOOL,   BytecodeVerificationRemote, true, 0, 1, "Verify the classes of loaders other than the boot loader") \
    X(BOOL,   BytecodeVerificationLocal, false, 0, 1, "Verify the boot loader's classes") \
    X(BOOL,   ShowCodeDetailsInExceptionMessages, true, 0, 1, "Say in a NullPointerException what was null") \
    X(BOOL,   ShowHiddenFrames, false, 0, 1, "Keep the frames of lambdas and method handles in stack traces") \
    X(INT,    MaxJavaStackTraceDepth, 1024, 0, 1 << 30, "Most frames in an exception's stack trace; 0 is all") \
    X(STRING, ReflectionAccessor, "handle", 0, 0, "How Method.invoke and Constructor.newInstance call: handle, native or inflate") \
    X(INT,    ReflectionInflationThreshold, 15, 0, INT32_MAX, "Native calls of a member before inflate generates its accessor") \
    X(BOOL,   UseReflectionAdapters, true, 0, 1, "Off: the handle accessors and fields go through lambda forms, as on HotSpot") \
    X(STRING, ReflectionTrace, NULL, 0, 0, "At exit, write what reflection reached to this file, as GraalVM's reachability-metadata.json")
