#include "vm/classfile/symbol.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "vm/base/arena.h"
#include "vm/base/layout.h"
#include "vm/base/metadata.h"
#include "vm/base/sanitizer.h"
#include "vm/base/snapshotted.h"

/* A small program's symbols fit without growing. The boot snapshot brings most of them along. */
enum { FIRST_CAPACITY = 1 << 16, FIRST_CAPACITY_AFTER_SNAPSHOT = 1 << 12 };

/* The symbols of the boot snapshot, by open addressing. A slot has a symbol's place in metadata, above some bits of its
 * hash, so that a probe touches the page of no other symbol. */
enum { TAG_BITS = 8, TAG_MASK = (1 << TAG_BITS) - 1 };
static SNAPSHOTTED struct {
    uint32_t *slots;
    uint32_t capacity;
} frozen;

/* Open addressing. Readers take no lock, so an outgrown table stays allocated; a miss is repeated under the lock. */
typedef struct SymbolTable {
    struct SymbolTable *outgrown;
    uint32_t mask, count;
    _Atomic Low slots[];
} SymbolTable;

static SymbolTable *_Atomic current_table;
static pthread_mutex_t insert_lock = PTHREAD_MUTEX_INITIALIZER;

/* Free symbols by size, linked through `hash`. Sizes go in steps of 8 bytes, and large ones are powers of two. */
enum { MOST_EXACT_BYTES = 1024, EXACT_SIZES = MOST_EXACT_BYTES / 8 + 1, SIZE_BITS = 64 };
static Low free_symbols[EXACT_SIZES + SIZE_BITS];
static _Atomic size_t new_bytes;

static size_t size_for(size_t length)
{
    size_t size_bytes = ALIGN_UP(sizeof(Symbol) + length + 1, 8);
    return size_bytes <= MOST_EXACT_BYTES ? size_bytes : (size_t)1 << (SIZE_BITS - __builtin_clzl(size_bytes - 1));
}

static Low *free_list_for(size_t size_bytes)
{
    return &free_symbols[size_bytes <= MOST_EXACT_BYTES ? size_bytes / 8
                                                        : EXACT_SIZES + (size_t)__builtin_ctzl(size_bytes)];
}

static Symbol *allocate(size_t length)
{
    size_t size_bytes = size_for(length);
    atomic_store_explicit(&new_bytes, new_bytes + size_bytes, memory_order_relaxed);
    Low *list = free_list_for(size_bytes);
    Symbol *symbol = FROM_LOW(Symbol, *list);
    if (!symbol)
        return metadata_alloc(size_bytes);
    UNPOISON(symbol, size_bytes);
    *list = symbol->hash;
    return symbol;
}

static void release(Symbol *symbol)
{
    size_t size_bytes = size_for(symbol->length);
    memset(symbol, 0, sizeof *symbol + symbol->length);
    symbol->hash = *free_list_for(size_bytes);
    *free_list_for(size_bytes) = LOW(symbol);
    POISON(symbol, size_bytes);
}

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

static inline bool is_symbol_for(const Symbol *symbol, const char *text, size_t length, uint32_t hash)
{
    return symbol->hash == hash && symbol->length == length && memcmp(symbol->text, text, length) == 0;
}

/* Returns the symbol, or NULL with `*slot` at the free slot where it belongs. */
static Symbol *probe(const SymbolTable *table, const char *text, size_t length, uint32_t hash, uint32_t *slot)
{
    for (*slot = hash & table->mask;; *slot = (*slot + 1) & table->mask) {
        Symbol *symbol = FROM_LOW(Symbol, atomic_load_explicit(&table->slots[*slot], memory_order_acquire));
        if (!symbol || is_symbol_for(symbol, text, length, hash))
            return symbol;
    }
}

static void put(SymbolTable *table, const Symbol *symbol)
{
    uint32_t slot;
    probe(table, symbol->text, symbol->length, symbol->hash, &slot);
    atomic_store_explicit(&table->slots[slot], LOW(symbol), memory_order_release);
    table->count++;
}

static SymbolTable *grow(SymbolTable *old)
{
    uint32_t capacity = old ? (old->mask + 1) * 4 : frozen.slots ? FIRST_CAPACITY_AFTER_SNAPSHOT : FIRST_CAPACITY;
    SymbolTable *table = checked_calloc(1, sizeof *table + capacity * sizeof(Low));
    table->outgrown = old;
    table->mask = capacity - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i])
            put(table, FROM_LOW(Symbol, old->slots[i]));
    current_table = table;
    return table;
}

static Symbol *insert(const char *text, size_t length, uint32_t hash, bool is_permanent)
{
    pthread_mutex_lock(&insert_lock);
    SymbolTable *table = current_table;
    if (!table || table->count > table->mask / 2)
        table = grow(table);
    uint32_t slot;
    Symbol *symbol = probe(table, text, length, hash, &slot);
    if (!symbol) {
        symbol = allocate(length);
        symbol->hash = hash;
        symbol->length = (uint32_t)length;
        memcpy(symbol->text, text, length);
        atomic_store_explicit(&table->slots[slot], LOW(symbol), memory_order_release);
        table->count++;
    }
    if (is_permanent)
        symbol->is_permanent = true;
    pthread_mutex_unlock(&insert_lock);
    return symbol;
}

/* The slot of this symbol, or the empty one where it belongs. */
static uint32_t *frozen_slot(const char *text, size_t length, uint32_t hash, Symbol **found)
{
    for (uint32_t i = (uint64_t)hash * frozen.capacity >> 32;; i = i + 1 < frozen.capacity ? i + 1 : 0) {
        uint32_t slot = frozen.slots[i];
        Symbol *symbol = (Symbol *)(METADATA_BASE + (size_t)(slot >> TAG_BITS) * 8);
        *found = slot ? symbol : NULL;
        if (!slot || (!((slot ^ hash) & TAG_MASK) && is_symbol_for(symbol, text, length, hash)))
            return &frozen.slots[i];
    }
}

void symbol_freeze(void)
{
    const SymbolTable *table = current_table;
    CHECK(metadata_used_bytes() / 8 < 1U << (32 - TAG_BITS));
    frozen.capacity = table->count / 2 * 3;
    frozen.slots = METADATA_NEW(uint32_t, frozen.capacity);
    for (uint32_t i = 0; i <= table->mask; i++) {
        Symbol *symbol = FROM_LOW(Symbol, table->slots[i]), *none;
        if (symbol)
            *frozen_slot(symbol->text, symbol->length, symbol->hash, &none) =
                (uint32_t)(LOW(symbol) - METADATA_BASE) / 8 << TAG_BITS | (symbol->hash & TAG_MASK);
    }
}

static inline Symbol *intern(const char *text, size_t length, uint32_t hash, bool is_permanent)
{
    uint32_t slot;
    Symbol *known = NULL;
    if (frozen.slots && *frozen_slot(text, length, hash, &known))
        return known;
    const SymbolTable *table = atomic_load_explicit(&current_table, memory_order_acquire);
    Symbol *symbol = table ? probe(table, text, length, hash, &slot) : NULL;
    return symbol && (!is_permanent || symbol->is_permanent) ? symbol : insert(text, length, hash, is_permanent);
}

Symbol *symbol_intern(const char *text, size_t length)
{
    return intern(text, length, hash_bytes(text, length), false);
}

void symbol_prefetch(uint32_t hash)
{
    if (frozen.slots)
        __builtin_prefetch(&frozen.slots[(uint64_t)hash * frozen.capacity >> 32]);
    const SymbolTable *table = atomic_load_explicit(&current_table, memory_order_acquire);
    if (table)
        __builtin_prefetch(
            FROM_LOW(Symbol, atomic_load_explicit(&table->slots[hash & table->mask], memory_order_relaxed)));
}

Symbol *symbol_intern_hashed(const char *text, size_t length, uint32_t hash)
{
    return intern(text, length, hash, false);
}

Symbol *symbol_of_transient(const char *text)
{
    return symbol_intern(text, strlen(text));
}

Symbol *symbol_of(const char *text)
{
    size_t length = strlen(text);
    return intern(text, length, hash_bytes(text, length), true);
}

bool symbol_is(const Symbol *symbol, const char *text)
{
    return strcmp(symbol->text, text) == 0;
}

size_t symbol_new_bytes(void)
{
    return new_bytes;
}

void symbol_sweep(bool (*is_in_use)(const void *start, size_t size_bytes, void *context), void *context)
{
    pthread_mutex_lock(&insert_lock);
    SymbolTable *table = current_table;
    VEC(Symbol *) kept = {0};
    for (uint32_t i = 0; i <= table->mask; i++) {
        Symbol *symbol = FROM_LOW(Symbol, atomic_exchange_explicit(&table->slots[i], 0, memory_order_relaxed));
        if (symbol && (symbol->is_permanent || is_in_use(symbol, sizeof *symbol + symbol->length + 1, context)))
            VEC_PUSH(NULL, kept, symbol);
        else if (symbol)
            release(symbol);
    }
    table->count = 0;
    VEC_EACH(symbol, kept)
        put(table, *symbol);
    free(kept.items);
    new_bytes = 0;
    pthread_mutex_unlock(&insert_lock);
}
