/* BigInteger's magnitudes are ints, the highest first. Two of them make one limb of 64 bits, and products of many limbs
 * come from GMP, whose limbs go from the lowest up. */
#ifndef KILN_LIMBS_H
#define KILN_LIMBS_H
#include "runtime/lang/routines/routines.h"

#define BIG_INTEGER "java/math/BigInteger"

typedef uint32_t Ints4 __attribute__((vector_size(16), aligned(1)));
typedef uint64_t Limb;
typedef unsigned __int128 TwoLimbs;

typedef struct {
    Limb (*mul)(Limb *product, const Limb *longer, long longer_count, const Limb *shorter, long shorter_count);
    void (*sqr)(Limb *square, const Limb *a, long count);
    Limb (*addmul_1)(Limb *sum, const Limb *a, long count, Limb factor);
    Limb (*add_n)(Limb *sum, const Limb *a, const Limb *b, long count);
    Limb (*sub_n)(Limb *difference, const Limb *a, const Limb *b, long count);
    Limb (*add)(Limb *sum, const Limb *longer, long longer_count, const Limb *shorter, long shorter_count);
} Mpn;
extern Mpn mpn;
bool open_gmp(const Method *method); /* fills it */

static inline uint32_t *ints_of(const Array *array)
{
    return ARRAY_DATA(uint32_t, array);
}

static inline Limb load_limb(const uint32_t *high)
{
    uint64_t both = AT(Unaligned64, high);
    return both << 32 | both >> 32;
}

static inline void store_limb(uint32_t *high, Limb limb)
{
    AT(Unaligned64, high) = limb << 32 | limb >> 32;
}

/* Reverses the order of `count` ints, which on a little-endian CPU turns a magnitude into limbs, and back. */
static inline void reverse_ints(void *target, const void *source, long count)
{
    uint32_t *to = target;
    const uint32_t *from = (const uint32_t *)source + count;
    for (; count >= 4; count -= 4, to += 4) {
        from -= 4;
        AT(Ints4, to) = __builtin_shufflevector(AT(Ints4, from), AT(Ints4, from), 3, 2, 1, 0);
    }
    while (count--)
        *to++ = *--from;
}

/* Returns how many. */
static inline long read_limbs(Limb *limbs, const uint32_t *ints, long count)
{
    for (long i = 0; i < count / 2; i++)
        limbs[i] = load_limb(ints + count - 2 - 2 * i);
    if (count % 2)
        limbs[count / 2] = ints[0];
    return (count + 1) / 2;
}
#endif
