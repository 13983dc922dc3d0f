/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_SNAPSHOT_FLAG(X)
