/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_OPTIONS_FLAG(X) \
    X(BOOL,   PrintFlagsFinal, false, 0, 1, "Print every flag with its value") \
    X(BOOL,   PrintCommandLineFlags, false, 0, 1, "Print the flags that options or ergonomics have set") \
    X(BOOL,   IgnoreUnrecognizedVMOptions, false, 0, 1, "Warn of an unknown option and go on") \
    X(BOOL,   UnlockDiagnosticVMOptions, false, 0, 1, "No effect, as no flag is locked; HotSpot needs it for PrintInlining") \
    X(BOOL,   UnlockExperimentalVMOptions, false, 0, 1, "No effect, as no flag is locked; HotSpot needs it for blackholes")
