/* Rows of vm/flags/flag_table.h. */
/* clang-format off */
#define FOR_EACH_DISK_CACHE_FLAG(X)
