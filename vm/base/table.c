#include "vm/base/table.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

static TableEntry *place_of(const Table *table, uint64_t key)
{
    for (uint32_t i = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

TableEntry *table_find(const Table *table, uint64_t key)
{
    TableEntry *entry = table->count ? place_of(table, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

void table_clear(Table *table)
{
    if (!table->arena)
        free(table->entries);
    *table = (Table){.arena = table->arena};
}

static void grow(Table *table)
{
    Table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->entries = old.arena ? ARENA_NEW(old.arena, TableEntry, table->capacity)
                               : checked_calloc(table->capacity, sizeof(TableEntry));
    TABLE_EACH(entry, old)
    *place_of(table, entry->key) = *entry;
    table_clear(&old);
}

TableEntry *table_enter(Table *table, uint64_t key)
{
    if (table->count * 2 >= table->capacity)
        grow(table);
    TableEntry *entry = place_of(table, key);
    table->count += !entry->key;
    entry->key = key;
    return entry;
}
