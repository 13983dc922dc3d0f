/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_PLUGINS_FLAG(X) \
    X(STRING, JitPlugin, NULL, 0, 0, "A library that adds passes or policies, as FILE or FILE=ARGUMENTS. May be repeated") \
    X(STRING, TestIR, NULL, 0, 0, "Run the cases in this file of IR text through the passes that they name, and exit") \
    X(BOOL,   WhiteBoxAPI, false, 0, 1, "Let the class kiln.WhiteBox drive and inspect the compiler")
