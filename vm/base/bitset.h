/* Sets of small numbers, as arrays of words. */
#ifndef KILN_BITSET_H
#define KILN_BITSET_H
#include "vm/base/base.h"

typedef uint32_t BitWord;

static inline uint32_t bitset_words(uint32_t bit_count)
{
    return (bit_count + 31) / 32;
}

static inline bool bitset_has(const BitWord *set, uint32_t bit)
{
    return set[bit / 32] >> bit % 32 & 1;
}

static inline void bitset_add(BitWord *set, uint32_t bit)
{
    set[bit / 32] |= 1U << bit % 32;
}

static inline void bitset_remove(BitWord *set, uint32_t bit)
{
    set[bit / 32] &= ~(1U << bit % 32);
}

/* Returns whether `set` grew. */
static inline bool bitset_add_all(BitWord *set, const BitWord *other, uint32_t words)
{
    BitWord added = 0;
    for (uint32_t i = 0; i < words; i++) {
        added |= other[i] & ~set[i];
        set[i] |= other[i];
    }
    return added != 0;
}
#endif
