/* A hash table from 64-bit keys to 64-bit values. No key is 0, and nothing is removed. A zeroed table is empty. */
#ifndef KILN_TABLE_H
#define KILN_TABLE_H
#include "vm/base/arena.h"

typedef struct {
    uint64_t key;
    union {
        uint64_t number;
        void *pointer;
    };
} TableEntry;

typedef struct {
    Arena *arena; /* NULL for malloc memory */
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

TableEntry *table_find(const Table *table, uint64_t key); /* NULL if it is not there */
TableEntry *table_enter(Table *table, uint64_t key);      /* a new entry has the value 0; it may move all others */
void table_clear(Table *table);

static inline void *table_pointer(const Table *table, uint64_t key)
{
    const TableEntry *entry = table_find(table, key);
    return entry ? entry->pointer : NULL;
}

#define TABLE_EACH(entry, table)                                                                       \
    for (TableEntry *entry = (table).entries; (entry) < (table).entries + (table).capacity; (entry)++) \
        if ((entry)->key)

/* The same in every run and release, as the names in replay files come from it. */
static inline uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ a >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + b;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 32;
}
#endif
