/* Interned modified UTF-8 in metadata: equal text, equal pointer.
 *
 * A symbol from symbol_of lasts for ever. Any other lasts while metadata or a native stack points at it; code that
 * holds one only in malloc memory across a safepoint needs HOLD_SYMBOLS (vm/link/symbol_hold.h). */
#ifndef KILN_SYMBOL_H
#define KILN_SYMBOL_H
#include "vm/base/base.h"

struct Symbol {
    uint32_t hash;
    uint32_t length : 31;
    bool is_permanent : 1;
    char text[]; /* NUL-terminated */
};

Symbol *symbol_intern(const char *text, size_t length);
/* For many symbols whose hashes are known: prefetching them all first overlaps the cache misses. */
void symbol_prefetch(uint32_t hash);
Symbol *symbol_intern_hashed(const char *text, size_t length, uint32_t hash);
Symbol *symbol_of_transient(const char *text);
Symbol *symbol_of(const char *text);
bool symbol_is(const Symbol *symbol, const char *text);

size_t symbol_new_bytes(void); /* of the symbols made since the last sweep */
/* Frees the symbols that are neither permanent nor in use. The world is stopped. */
void symbol_sweep(bool (*is_in_use)(const void *start, size_t size_bytes, void *context), void *context);
/* Last of all when the boot snapshot is made: a restored VM has every present symbol, for ever. */
void symbol_freeze(void);

uint32_t hash_bytes(const void *bytes, size_t length); /* what Symbol.hash holds */

/* The symbol of a literal, interned on first use. */
#define SYM(literal)                                                                   \
    ({                                                                                 \
        static Symbol *_Atomic cached_symbol;                                          \
        Symbol *interned = atomic_load_explicit(&cached_symbol, memory_order_acquire); \
        if (UNLIKELY(!interned))                                                       \
            cached_symbol = interned = symbol_of(literal);                             \
        interned;                                                                      \
    })
#endif
