/* Narrows the search of a long table of a class, such as its superinterfaces or its nest members. The few tables that
 * are both long and searched often get a hash index; for any other, all rows have to be tried. */
#ifndef KILN_ROW_INDEX_H
#define KILN_ROW_INDEX_H
#include "vm/base/table.h"
#include "vm/link/class.h"

typedef struct {
    uint32_t first, end;
} Rows;

typedef struct ClassRows {
    const Class *owner; /* a published class */
    const void *data;   /* never changes, and identifies the table */
    uint32_t count;
    void (*add_keys)(const struct ClassRows *table, uint32_t row, Table *index); /* with row_index_add */
} ClassRows;

/* No row outside these has the key, which is not 0. Never reaches a safepoint. */
Rows rows_that_may_have(const ClassRows *table, uint64_t key);
void row_index_add(Table *index, uint64_t key, uint32_t row);
void row_indexes_forget(void); /* when classes are unloaded */
#endif
