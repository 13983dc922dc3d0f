/* Arrays.sort of numbers, as a radix sort. Equal numbers cannot be told apart, so any sort gives the JDK's result. The
 * JDK's quicksort splits a range that is refused for its length, and comes back here with the parts. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/routines.h"
#include "vm/heap/copy.h"

enum { MAX_EXCHANGED = 6, MAX_RANKED = 96, MAX_ON_STACK = 512, MAX_DIGIT_BITS = 11 };
enum { MAX_UNSHARED_BYTES = 1 << 20 }; /* a parallel sort splits more than this among its threads */

/* GCC 12 leaves loops of unknown length scalar at -O2. */
#ifdef __clang__
#define VECTORIZED
#else
#define VECTORIZED __attribute__((optimize("vect-cost-model=dynamic", "no-strict-aliasing", "no-omit-frame-pointer")))
#endif

typedef struct {
    int count, bits; /* of the digits, and in each */
    int shift;       /* the bits below them */
} Digits;

/* A digit has no more values than there are keys; all digits together have many more. */
static Digits choose_digits(uint64_t range, size_t key_count)
{
    enum { SPARE_BITS = 3 };
    int range_bits = 64 - __builtin_clzl(range), count_bits = 64 - __builtin_clzl(key_count);
    int bits = MIN(count_bits, MAX_DIGIT_BITS), count = howmany(MIN(range_bits, count_bits + SPARE_BITS), bits);
    bits = MIN(bits, howmany(range_bits, count));
    return (Digits){count, bits, MAX(range_bits - count * bits, 0)};
}

#define Key int32_t
#define UnsignedKey uint32_t
#define NAME(name) name##32
#include "runtime/lang/routines/sort_keys.h"

#define Key int64_t
#define UnsignedKey uint64_t
#define NAME(name) name##64
#include "runtime/lang/routines/sort_keys.h"

#define SORT(type) "java/util/DualPivotQuicksort", "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[" type "III)V"

const Routine sort_routines[] = {
    {SORT("I"), FILLS(INT, sort_integers32)},
    {SORT("J"), FILLS(LONG, sort_integers64)},
    {SORT("F"), FILLS(FLOAT, sort_floats32)},
    {SORT("D"), FILLS(DOUBLE, sort_floats64)},
    {0},
};
