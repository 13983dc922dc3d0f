/* The hash codes of strings and arrays: h = 31 * h + element, for many elements at a time. `shift` is the log2 of an
 * element's size. Elements are xored with `signs`, which makes them unsigned. */
#include <sys/param.h>

#include "runtime/lang/routines/routines.h"

typedef uint32_t Ints8 __attribute__((vector_size(32), aligned(1)));
enum { SUMS = 4, BLOCK_BYTES = SUMS * sizeof(Ints8) };

#define P2 (31U * 31)
#define P4 (P2 * P2)
static const uint32_t powers[] = {1, 31, P2, P2 * 31, P4, P4 * 31, P4 *P2, P4 *P2 * 31, P4 *P4};

/* Turns each 32 bits of a word or a vector into the hash of the elements there. No lane carries into the next. */
#define HASH_LANES(lanes, shift, ones)                                                                     \
    do {                                                                                                   \
        if ((shift) == 0)                                                                                  \
            (lanes) = ((lanes)&0xff00ff * (ones)) * 31 + ((lanes) >> 8 & 0xff00ff * (ones));               \
        if ((shift) <= 1)                                                                                  \
            (lanes) = ((lanes)&0xffff * (ones)) * ((shift) ? 31 : P2) + ((lanes) >> 16 & 0xffff * (ones)); \
    } while (0)

ALWAYS_INLINE uint32_t hash_word(uint64_t word, int shift)
{
    HASH_LANES(word, shift, UINT64_C(0x100000001));
    return (uint32_t)word * powers[4 >> shift] + (uint32_t)(word >> 32);
}

ALWAYS_INLINE uint32_t hash_blocks_by(uint32_t hash, const uint8_t *from, size_t blocks, int shift, uint32_t signs)
{
    uint32_t lane_factor = powers[4 >> shift], block_factor = lane_factor;
    for (size_t lanes = 1; lanes < BLOCK_BYTES / sizeof(uint32_t); lanes *= 2)
        block_factor *= block_factor;
    Ints8 sums[SUMS] = {[SUMS - 1] = {0, 0, 0, 0, 0, 0, 0, hash}};
    for (; blocks; blocks--, from += BLOCK_BYTES)
#pragma GCC unroll 4
        for (int i = 0; i < SUMS; i++) {
            Ints8 lanes = ((const Ints8 *)from)[i] ^ signs;
            HASH_LANES(lanes, shift, 1U);
            sums[i] = sums[i] * block_factor + lanes;
        }
    uint32_t f2 = lane_factor * lane_factor, f4 = f2 * f2, f8 = f4 * f4;
    Ints8 all = ((sums[0] * f8 + sums[1]) * f8 + sums[2]) * f8 + sums[3];
    hash = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2)
        hash = hash * f2 + (all[i] * lane_factor + all[i + 1]);
    return hash;
}

FOR_THIS_CPU static uint32_t hash_blocks(uint32_t hash, const uint8_t *from, size_t blocks, int shift, uint32_t signs)
{
    return shift == 0   ? hash_blocks_by(hash, from, blocks, 0, signs)
           : shift == 1 ? hash_blocks_by(hash, from, blocks, 1, signs)
                        : hash_blocks_by(hash, from, blocks, 2, 0);
}

/* The odd elements come first, in a word with leading zeros, which add nothing to its hash. */
ALWAYS_INLINE uint32_t hash_unsigned(uint32_t hash, const uint8_t *from, size_t size_bytes, int shift, uint64_t signs)
{
    if (!size_bytes)
        return hash;
    const uint8_t *end = from + size_bytes;
    size_t odd_bytes = (size_bytes - 1) % 8 + 1;
    from += odd_bytes;
    hash = hash * powers[odd_bytes >> shift] +
           hash_word((AT(Unaligned64, from - 8) ^ signs) & UINT64_MAX << (64 - 8 * odd_bytes), shift);
    size_t blocks = (size_t)(end - from) / BLOCK_BYTES;
    for (end -= blocks * BLOCK_BYTES; from < end; from += 8)
        hash = hash * powers[8 >> shift] + hash_word(AT(Unaligned64, from) ^ signs, shift);
    return UNLIKELY(blocks) ? hash_blocks(hash, from, blocks, shift, (uint32_t)signs) : hash;
}

/* With its sign flipped, each element is too great by `bias`. Since 30 * offset is bias modulo 2^32, hash - offset
 * follows the recurrence of the flipped elements. */
ALWAYS_INLINE uint64_t hash_range(const Array *array, int32_t from, int32_t count, uint32_t hash, int shift,
                                  uint32_t bias)
{
    const uint32_t inverse_of_15 = 0xeeeeeeef, offset = bias / 2 * inverse_of_15;
    uint64_t signs = bias * (UINT64_MAX / ((UINT64_C(1) << (8 << shift)) - 1));
    return offset + hash_unsigned(hash - offset, bytes_of(array) + ((size_t)from << shift), (size_t)count << shift,
                                  shift, signs);
}

static __attribute__((noinline)) uint64_t hash_long_latin1(const Array *text)
{
    return text && text->length <= MAX_ROUTINE_BYTES ? hash_range(text, 0, text->length, 0, 0, 0) : REFUSED;
}

/* Most strings fit in two words, which need no branch on the length. Either may be partly before the text. */
FOR_THIS_CPU static uint64_t hash_latin1(const Array *text)
{
    static const uint8_t masks[32] = {[16 ... 31] = 0xff};
    if (!text || text->length > 16)
        return hash_long_latin1(text);
    ptrdiff_t length = text->length;
    uint64_t first = AT(Unaligned64, bytes_of(text) + MAX(length, 8) - 16) & AT(Unaligned64, masks + length);
    uint64_t second = AT(Unaligned64, bytes_of(text) + length - 8) & AT(Unaligned64, masks + length + 8);
    return hash_word(first, 0) * powers[8] + hash_word(second, 0);
}

/* The method is private, and its callers pass an array that suits the type. */
static uint64_t hash_elements(const Array *array, int32_t from, int32_t count, uint32_t hash, int32_t type)
{
    bool is_utf16 = array && type == KIND_CHAR && object_class(&array->object)->element_kind == KIND_BYTE;
    if (!has_units(array, from, count, is_utf16))
        return REFUSED;
    switch (type) {
    case KIND_BOOLEAN: return hash_range(array, from, count, hash, 0, 0); /* which here means unsigned bytes */
    case KIND_BYTE: return hash_range(array, from, count, hash, 0, 0x80);
    case KIND_CHAR: return hash_range(array, from, count, hash, 1, 0);
    case KIND_SHORT: return hash_range(array, from, count, hash, 1, 0x8000);
    case KIND_INT: return hash_range(array, from, count, hash, 2, 0);
    default: return REFUSED;
    }
}

const Routine hash_routines[] = {
    {LATIN1, "hashCode", "([B)I", SCANS(hash_latin1)},
    {ARRAYS_SUPPORT, "vectorizedHashCode", "(Ljava/lang/Object;IIII)I", SCANS(hash_elements)},
    {0},
};
