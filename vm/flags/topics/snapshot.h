/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_SNAPSHOT_FLAG(X) \
    X(BOOL,   UseSharedSpaces, true, 0, 1, "Start from the boot snapshot (-Xshare:off turns it off); false in a VM that could not") \
    X(BOOL,   RequireSharedSpaces, false, 0, 1, "Exit if the boot snapshot is missing, damaged or stale (-Xshare:on)") \
    X(BOOL,   PrintSharedSpaces, false, 0, 1, "Say which boot snapshot is used, or why none is") \
    X(STRING, SnapshotFile, NULL, 0, 0, "The boot snapshot; by default the one beside libjvm.so") \
    X(BOOL,   MakeSnapshot, false, 0, 1, "For the build: run the program as training, and then write SnapshotFile") \
    X(STRING, MakeJdkCode, NULL, 0, 0, "For the build: run the program as training, and then compile the JDK's hot methods. Names a folder that keeps code between builds") \
    X(INT,    JdkCodeMethods, 300, 0, 1 << 20, "The most methods that MakeJdkCode compiles")
