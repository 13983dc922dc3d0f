/* Interned modified UTF-8 in metadata: equal text, equal pointer. */
#ifndef KILN_SYMBOL_H
#define KILN_SYMBOL_H
#include "vm/base/base.h"

struct Symbol {
    uint32_t hash;
    uint32_t length;
    char text[]; /* NUL-terminated */
};

Symbol *symbol_intern(const char *text, size_t length);
Symbol *symbol_of(const char *text);
bool symbol_is(const Symbol *symbol, const char *text);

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
