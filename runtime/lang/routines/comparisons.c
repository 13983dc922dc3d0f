/* Equality, order and first differences of strings and arrays. */
#include <string.h>
#include <sys/param.h>

#include "runtime/lang/routines/routines.h"
#include "runtime/unsafe/mapped_faults.h"

enum { VECTOR = sizeof(Bytes16) };

static inline Bytes16 differences(const uint8_t *a, const uint8_t *b, size_t at)
{
    return (Bytes16)(AT(Bytes16, a + at) != AT(Bytes16, b + at));
}

static size_t first_difference_of_long(const uint8_t *a, const uint8_t *b, size_t size_bytes)
{
    enum { STRIDE_BYTES = 512 }; /* the C library has the widest vectors, but does not say where they differ */
    size_t at = 0, last = size_bytes - VECTOR;
    while (size_bytes - at >= STRIDE_BYTES && memcmp(a + at, b + at, STRIDE_BYTES) == 0)
        at += STRIDE_BYTES;
    while (at + 3 * VECTOR < last &&
           !lane_bits(differences(a, b, at) | differences(a, b, at + VECTOR) | differences(a, b, at + 2 * VECTOR) |
                      differences(a, b, at + 3 * VECTOR)))
        at += 4 * VECTOR;
    for (;; at += VECTOR) {
        at = MIN(at, last);
        uint64_t lanes = lane_bits(differences(a, b, at));
        if (lanes || at == last)
            return lanes ? at + first_lane(lanes) : size_bytes;
    }
}

/* Of the bytes of two arrays; `size_bytes` if there is none. */
ALWAYS_INLINE size_t first_difference(const uint8_t *a, const uint8_t *b, size_t size_bytes)
{
    if (!size_bytes)
        return 0;
    size_t head_bytes = MIN(size_bytes, 8);
    uint64_t bits = load_few(a, head_bytes) ^ load_few(b, head_bytes);
    if (bits)
        return (size_t)__builtin_ctzl(bits) / 8;
    if (size_bytes > VECTOR)
        return first_difference_of_long(a, b, size_bytes);
    bits = load_few(a + size_bytes - head_bytes, head_bytes) ^ load_few(b + size_bytes - head_bytes, head_bytes);
    return bits ? size_bytes - head_bytes + (size_t)__builtin_ctzl(bits) / 8 : size_bytes;
}

static uint64_t bytes_equal(const Array *a, const Array *b)
{
    if (!a || !b || a->length > MAX_ROUTINE_BYTES)
        return REFUSED;
    return a->length == b->length && memcmp(bytes_of(a), bytes_of(b), (size_t)a->length) == 0;
}

ALWAYS_INLINE uint64_t compare_strings(const Array *a, int a_shift, const Array *b, int b_shift)
{
    if (!a || !b || MIN(a->length, b->length) > MAX_ROUTINE_BYTES)
        return REFUSED;
    int32_t a_count = a->length >> a_shift, b_count = b->length >> b_shift;
    size_t count = (size_t)MIN(a_count, b_count), at = 0;
    if (a_shift == b_shift)
        at = first_difference(bytes_of(a), bytes_of(b), count << a_shift) >> a_shift;
    else
        while (at < count && char_at(bytes_of(a), at, a_shift) == char_at(bytes_of(b), at, b_shift))
            at++;
    return int_result(at < count ? char_at(bytes_of(a), at, a_shift) - char_at(bytes_of(b), at, b_shift)
                                 : a_count - b_count);
}

static uint64_t compare_latin1(const Array *a, const Array *b)
{
    return compare_strings(a, 0, b, 0);
}

static uint64_t compare_utf16(const Array *a, const Array *b)
{
    return compare_strings(a, 1, b, 1);
}

static uint64_t compare_latin1_to_utf16(const Array *a, const Array *b)
{
    return compare_strings(a, 0, b, 1);
}

static uint64_t mismatch_of_ranges(const Array *a, int32_t a_index, const Array *b, int32_t b_index, int32_t count)
{
    if (!has_range(a, a_index, count) || !has_range(b, b_index, count))
        return REFUSED;
    size_t at = first_difference(bytes_of(a) + a_index, bytes_of(b) + b_index, (size_t)count);
    return int_result(at < (size_t)count ? (int32_t)at : -1);
}

static uint64_t mismatch_of_starts(const Array *a, const Array *b, int32_t count)
{
    return mismatch_of_ranges(a, 0, b, 0, count);
}

/* Memory outside the heap may be a truncated file. The native in runtime/unsafe then throws. */
static uint64_t first_difference_outside_heap(const uint8_t *a, const uint8_t *b, size_t size_bytes)
{
    RECOVER_FROM_BUS_ERROR(REFUSED);
    return first_difference_of_long(a, b, size_bytes);
}

/* The result is an index, or the complement of the number of elements left unchecked. */
static uint64_t mismatch_of_memory(uintptr_t a_base, uintptr_t a_offset, uintptr_t b_base, uintptr_t b_offset,
                                   int32_t count, int32_t shift)
{
    const uint8_t *a = (const uint8_t *)(a_base + a_offset), *b = (const uint8_t *)(b_base + b_offset);
    size_t size_bytes = (size_t)count << shift;
    if (size_bytes > MAX_ROUTINE_BYTES)
        return REFUSED;
    uint64_t at = a_base && b_base       ? first_difference(a, b, size_bytes)
                  : size_bytes >= VECTOR ? first_difference_outside_heap(a, b, size_bytes)
                                         : REFUSED;
    return at == REFUSED ? REFUSED : int_result(at < size_bytes ? (int32_t)(at >> shift) : ~0);
}

const Routine comparison_routines[] = {
    {LATIN1, "equals", "([B[B)Z", SCANS(bytes_equal)},
    {LATIN1, "compareTo", "([B[B)I", SCANS(compare_latin1)},
    {LATIN1, "compareToUTF16", "([B[B)I", SCANS(compare_latin1_to_utf16)},
    {UTF16, "compareTo", "([B[B)I", SCANS(compare_utf16)},
    {ARRAYS_SUPPORT, "mismatch", "([B[BI)I", SCANS(mismatch_of_starts)},
    {ARRAYS_SUPPORT, "mismatch", "([BI[BII)I", SCANS(mismatch_of_ranges)},
    {ARRAYS_SUPPORT, "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", SCANS(mismatch_of_memory)},
    {0},
};
