#include "vm/classfile/symbol.h"

#include <pthread.h>
#include <string.h>

#include "vm/base/metadata.h"

enum { FIRST_CAPACITY = 1 << 16 }; /* a small program's symbols fit without growing */

/* Open addressing. Readers take no lock, so an outgrown table stays allocated; a miss is repeated under the lock. */
typedef struct SymbolTable {
    struct SymbolTable *outgrown;
    uint32_t mask, count;
    _Atomic Low slots[];
} SymbolTable;

static SymbolTable *_Atomic current_table;
static pthread_mutex_t insert_lock = PTHREAD_MUTEX_INITIALIZER;

uint32_t hash_bytes(const void *bytes, size_t length)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    const uint8_t *next = bytes;
    uint64_t hash = length, word = 0;
    for (size_t left = length; left > 8; left -= 8, next += 8) {
        memcpy(&word, next, 8);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    if (length >= 8)
        memcpy(&word, (const uint8_t *)bytes + length - 8, 8);
    else
        for (size_t i = 0; i < length; i++)
            word = word << 8 | next[i];
    hash = (hash ^ word) * multiplier;
    return (uint32_t)((hash ^ hash >> 32) * multiplier >> 32);
}

/* Returns the symbol, or NULL with `*slot` at the free slot where it belongs. */
static Symbol *probe(const SymbolTable *table, const char *text, size_t length, uint32_t hash, uint32_t *slot)
{
    for (*slot = hash & table->mask;; *slot = (*slot + 1) & table->mask) {
        Symbol *symbol = FROM_LOW(Symbol, atomic_load_explicit(&table->slots[*slot], memory_order_acquire));
        if (!symbol || (symbol->hash == hash && symbol->length == length && memcmp(symbol->text, text, length) == 0))
            return symbol;
    }
}

static SymbolTable *grow(SymbolTable *old)
{
    uint32_t capacity = old ? (old->mask + 1) * 4 : FIRST_CAPACITY;
    SymbolTable *table = checked_calloc(1, sizeof *table + capacity * sizeof(Low));
    table->outgrown = old;
    table->mask = capacity - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        const Symbol *symbol = FROM_LOW(Symbol, old->slots[i]);
        if (!symbol)
            continue;
        uint32_t slot;
        probe(table, symbol->text, symbol->length, symbol->hash, &slot);
        atomic_store_explicit(&table->slots[slot], LOW(symbol), memory_order_relaxed);
        table->count++;
    }
    current_table = table;
    return table;
}

static Symbol *insert(const char *text, size_t length, uint32_t hash)
{
    pthread_mutex_lock(&insert_lock);
    SymbolTable *table = current_table;
    if (!table || table->count > table->mask / 2)
        table = grow(table);
    uint32_t slot;
    Symbol *symbol = probe(table, text, length, hash, &slot);
    if (!symbol) {
        symbol = metadata_alloc(sizeof *symbol + length + 1);
        symbol->hash = hash;
        symbol->length = (uint32_t)length;
        memcpy(symbol->text, text, length);
        atomic_store_explicit(&table->slots[slot], LOW(symbol), memory_order_release);
        table->count++;
    }
    pthread_mutex_unlock(&insert_lock);
    return symbol;
}

Symbol *symbol_intern(const char *text, size_t length)
{
    uint32_t hash = hash_bytes(text, length), slot;
    const SymbolTable *table = atomic_load_explicit(&current_table, memory_order_acquire);
    Symbol *symbol = table ? probe(table, text, length, hash, &slot) : NULL;
    return symbol ? symbol : insert(text, length, hash);
}

Symbol *symbol_of(const char *text)
{
    return symbol_intern(text, strlen(text));
}

bool symbol_is(const Symbol *symbol, const char *text)
{
    return strcmp(symbol->text, text) == 0;
}
