/* The loader's way in to jit/cache/exit.c. */
#ifndef KILN_EXIT_TABLE_H
#define KILN_EXIT_TABLE_H
#include "jit/cache/location.h"

/* From a function's exit section (jit/backend/object_file.h) to one block of malloc memory; NULL if it is malformed. */
struct ExitTable *exit_table_parse(const char *section, size_t size_bytes, Holes holes);
#endif
