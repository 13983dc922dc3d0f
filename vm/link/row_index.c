#include "vm/link/row_index.h"

#include <pthread.h>

enum { MOST_UNINDEXED_ROWS = 64, SEARCHES_BEFORE_INDEX = 64, INDEX_COUNT = 8 };

typedef struct {
    const void *data;
    uint32_t searches; /* of this table, less those of tables that found no place */
    Table rows_by_key; /* the first row in the upper half, and the end in the lower */
} Index;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Index indexes[INDEX_COUNT];

void row_index_add(Table *index, uint64_t key, uint32_t row)
{
    TableEntry *entry = table_enter(index, key);
    uint64_t first = entry->number ? entry->number >> 32 : row;
    entry->number = first << 32 | (row + 1);
}

static void hand_over(Index *index, const void *data)
{
    table_clear(&index->rows_by_key);
    *index = (Index){.data = data};
}

/* The tables that are searched most keep their places, by Misra and Gries's count of frequent items. */
static Index *place_for(const void *data)
{
    for (Index *index = indexes; index < indexes + INDEX_COUNT; index++)
        if (index->data == data)
            return index;
    for (Index *index = indexes; index < indexes + INDEX_COUNT; index++) {
        if (!index->searches) {
            hand_over(index, data);
            return index;
        }
    }
    for (Index *index = indexes; index < indexes + INDEX_COUNT; index++)
        index->searches--;
    return NULL;
}

Rows rows_that_may_have(const ClassRows *table, uint64_t key)
{
    Rows rows = {0, table->count};
    if (table->count <= MOST_UNINDEXED_ROWS)
        return rows;
    pthread_mutex_lock(&lock);
    Index *index = place_for(table->data);
    if (index && index->searches < table->count)
        index->searches++;
    if (index && index->searches >= SEARCHES_BEFORE_INDEX && !index->rows_by_key.count)
        for (uint32_t row = 0; row < table->count; row++)
            table->add_keys(table, row, &index->rows_by_key);
    if (index && index->rows_by_key.count) {
        const TableEntry *entry = table_find(&index->rows_by_key, key);
        rows = entry ? (Rows){entry->number >> 32, (uint32_t)entry->number} : (Rows){0};
    }
    pthread_mutex_unlock(&lock);
    return rows;
}

void row_indexes_forget(void)
{
    pthread_mutex_lock(&lock);
    for (Index *index = indexes; index < indexes + INDEX_COUNT; index++)
        hand_over(index, NULL);
    pthread_mutex_unlock(&lock);
}
