/* String.indexOf. Shifts are 0 for Latin-1 and 1 for UTF-16. */
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/routines.h"

/* A vector that ends after so many bytes of text starts inside the array, though maybe in its header. */
enum { VECTOR = sizeof(Bytes16), MIN_BYTES_FOR_VECTOR = VECTOR - sizeof(Array) };

/* The lanes of the 16 bytes from char `at` on that belong to a char `c`. */
ALWAYS_INLINE Bytes16 lanes_with(const uint8_t *text, ptrdiff_t at, int shift, int32_t c)
{
    return shift ? (Bytes16)(AT(Chars8, text + 2 * at) == (uint16_t)c)
                 : (Bytes16)(AT(Bytes16, text + at) == (uint8_t)c);
}

ALWAYS_INLINE bool is_at(const uint8_t *text, ptrdiff_t at, int shift, const uint8_t *word, ptrdiff_t count,
                         int word_shift)
{
    ptrdiff_t same = 0;
    while (same < count && char_at(text, at + same, shift) == char_at(word, same, word_shift))
        same++;
    return same == count;
}

/* Tries the places from `at` to before `end`. Vectors find those where both ends of the word match. */
ALWAYS_INLINE uint64_t search(const uint8_t *text, ptrdiff_t at, ptrdiff_t end, int shift, const uint8_t *word,
                              ptrdiff_t count, int word_shift)
{
    ptrdiff_t step = VECTOR >> shift;
    int32_t first = char_at(word, 0, word_shift), last = char_at(word, count - 1, word_shift);
    if (end << shift < MIN_BYTES_FOR_VECTOR) {
        for (; at < end; at++)
            if (is_at(text, at, shift, word, count, word_shift))
                return at;
        return int_result(-1);
    }
#define CANDIDATES(place) (lanes_with(text, place, shift, first) & lanes_with(text, (place) + count - 1, shift, last))
    for (; at < end; at += step) {
        while (at + 4 * step < end && !lane_bits(CANDIDATES(at) | CANDIDATES(at + step) | CANDIDATES(at + 2 * step) |
                                                 CANDIDATES(at + 3 * step)))
            at += 4 * step;
        ptrdiff_t back = at + step > end ? at + step - end : 0; /* the last vector overlaps the one before */
        uint64_t lanes = lane_bits(CANDIDATES(at - back)) >> (back << shift) * LANE_BITS;
        /* One bit for each char. */
        for (lanes &= UINT64_MAX / ((1U << (LANE_BITS << shift)) - 1); lanes; lanes &= lanes - 1) {
            ptrdiff_t place = at + (ptrdiff_t)(first_lane(lanes) >> shift);
            if (count <= 2 || is_at(text, place, shift, word, count - 1, word_shift))
                return place;
        }
    }
    return int_result(-1);
}

ALWAYS_INLINE uint64_t index_of(const Array *text, int32_t text_count, int shift, const Array *word, int32_t count,
                                int word_shift, int32_t from)
{
    /* At worst, every place is compared with the whole word. */
    enum { MAX_STEPS = 16 * MAX_ROUTINE_BYTES };
    int64_t end = (int64_t)text_count - count + 1;
    if (!has_units(text, from, (int64_t)text_count - from, shift) || !has_units(word, 0, count, word_shift) || !count ||
        (end - from) * count > MAX_STEPS)
        return REFUSED;
    return end <= from ? int_result(-1) : search(bytes_of(text), from, end, shift, bytes_of(word), count, word_shift);
}

static uint64_t latin1_in_latin1(const Array *text, int32_t text_count, const Array *word, int32_t count, int32_t from)
{
    return index_of(text, text_count, 0, word, count, 0, from);
}

static uint64_t latin1_in_utf16(const Array *text, int32_t text_count, const Array *word, int32_t count, int32_t from)
{
    return index_of(text, text_count, 1, word, count, 0, from);
}

static uint64_t utf16_in_utf16(const Array *text, int32_t text_count, const Array *word, int32_t count, int32_t from)
{
    return index_of(text, text_count, 1, word, count, 1, from);
}

static __attribute__((noinline)) uint64_t char_by_library(const uint8_t *text, int32_t c, ptrdiff_t at, ptrdiff_t end)
{
    const uint8_t *found = memchr(text + at, (uint8_t)c, (size_t)(end - at));
    return int_result(found ? found - text : -1);
}

/* Most are found within a vector, sooner than the C library could be called. */
FOR_THIS_CPU static uint64_t char_in_latin1(const Array *text, int32_t c, int32_t from, int32_t end)
{
    if (from >= end)
        return int_result(-1);
    if (!has_range(text, from, (int64_t)end - from))
        return REFUSED;
    if (end < MIN_BYTES_FOR_VECTOR)
        return char_by_library(bytes_of(text), c, from, end);
    ptrdiff_t start = MIN(from, end - VECTOR);
    uint64_t lanes = lane_bits(lanes_with(bytes_of(text), start, 0, c)) >> (from - start) * LANE_BITS;
    if (lanes || start + VECTOR == end)
        return int_result(lanes ? from + (ptrdiff_t)first_lane(lanes) : -1);
    return char_by_library(bytes_of(text), c, start + VECTOR, end);
}

static uint64_t char_in_utf16(const Array *text, int32_t c, int32_t from, int32_t end)
{
    if (from >= end || c != (uint16_t)c)
        return int_result(-1);
    if (!has_units(text, from, (int64_t)end - from, 1))
        return REFUSED;
    return search(bytes_of(text), from, end, 1, (const uint8_t *)&(uint16_t){(uint16_t)c}, 1, 1);
}

const Routine search_routines[] = {
    {LATIN1, "indexOf", "([BI[BII)I", SCANS(latin1_in_latin1)},
    {LATIN1, "indexOfChar", "([BIII)I", SCANS(char_in_latin1)},
    {UTF16, "indexOfUnsafe", "([BI[BII)I", SCANS(utf16_in_utf16)},
    {UTF16, "indexOfLatin1Unsafe", "([BI[BII)I", SCANS(latin1_in_utf16)},
    {UTF16, "indexOfChar", "([BIII)I", SCANS(char_in_utf16)},
    {0},
};
