/* The loader's way in to jit/cache/exit.c. A table is one block of malloc memory, and holds no pointer. */
#ifndef KILN_EXIT_TABLE_H
#define KILN_EXIT_TABLE_H
#include "jit/cache/location.h"

/* From a function's exit section (jit/backend/object_file.h); NULL if it is malformed. */
struct ExitTable *exit_table_parse(const char *section, size_t size_bytes, size_t *table_bytes);
bool exit_table_is_well_formed(const struct ExitTable *table, size_t table_bytes);
/* A copy with its holes filled; NULL if there are too few. */
struct ExitTable *exit_table_link(const struct ExitTable *table, size_t table_bytes, Holes holes);
#endif
