/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_PROFILERS_FLAG(X) \
    X(BOOL,   PerfMap, false, 0, 1, "Name compiled methods for perf, in /tmp/perf-PID.map")
