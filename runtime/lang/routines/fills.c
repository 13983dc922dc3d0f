/* Arrays.fill. */
#include <string.h>

#include "runtime/lang/routines/routines.h"
#include "vm/heap/copy.h"
#include "vm/link/dispatch.h"

typedef uint64_t Words2 __attribute__((vector_size(16), aligned(1)));
typedef uint64_t Words4 __attribute__((vector_size(32), aligned(1)));

/* The pattern repeats with the size of an element, to which every store here is aligned, so none is torn. */
FOR_THIS_CPU static void fill_long(uint8_t *to, size_t size_bytes, uint64_t pattern)
{
    enum { VECTOR = sizeof(Words4) };
    Words4 vector = {pattern, pattern, pattern, pattern};
    uint8_t *last = to + size_bytes - VECTOR;
    AT(Words4, to) = vector;
#pragma GCC unroll 4
    for (to += VECTOR - (uintptr_t)to % VECTOR; to < last; to += VECTOR)
        AT(Words4, to) = vector;
    AT(Words4, last) = vector;
}

#define FILL_BOTH_ENDS(Type, value) AT(Type, to) = AT(Type, to + size_bytes - sizeof(Type)) = (value)

ALWAYS_INLINE uint64_t fill(const Array *array, int32_t from, int32_t end, uint64_t value, int shift)
{
    size_t size_bytes = (size_t)((int64_t)end - from) << shift;
    if (!has_range(array, from, (int64_t)end - from) || size_bytes > MAX_ROUTINE_BYTES)
        return REFUSED;
    uint8_t *to = (uint8_t *)array + array_data_offset(1U << shift) + ((size_t)from << shift);
    uint64_t mask = UINT64_MAX >> (64 - (8 << shift)), pattern = (value & mask) * (UINT64_MAX / mask);
    if (size_bytes > sizeof(Words4))
        fill_long(to, size_bytes, pattern);
    else if (size_bytes >= sizeof(Words2))
        FILL_BOTH_ENDS(Words2, ((Words2){pattern, pattern}));
    else if (size_bytes >= 8)
        FILL_BOTH_ENDS(Unaligned64, pattern);
    else if (size_bytes >= 4)
        FILL_BOTH_ENDS(Unaligned32, (uint32_t)pattern);
    else if (size_bytes >= 2)
        FILL_BOTH_ENDS(Unaligned16, (uint16_t)pattern);
    else if (size_bytes)
        *to = (uint8_t)pattern;
    return 0;
}

static uint64_t fill_references(const Array *array, int32_t from, int32_t end, const Object *value, int shift)
{
    if (!array || (value && !class_is_subtype(object_class(value), object_class(&array->object)->component)) ||
        fill(array, from, end, ref_encode(value), shift) == REFUSED)
        return REFUSED;
    if (value && from < end)
        mark_cards(ARRAY_DATA(Ref, array) + from, (size_t)(end - from) << shift);
    return 0;
}

#define DEFINE_FILLS(name, Element, filler, shift)                                                 \
    static uint64_t fill_some_##name(const Array *array, int32_t from, int32_t end, Element value) \
    {                                                                                              \
        return filler(array, from, end, value, shift);                                             \
    }                                                                                              \
    static uint64_t fill_all_##name(const Array *array, Element value)                             \
    {                                                                                              \
        return array ? fill_some_##name(array, 0, array->length, value) : REFUSED;                 \
    }
DEFINE_FILLS(bytes, uint32_t, fill, 0)
DEFINE_FILLS(shorts, uint32_t, fill, 1)
DEFINE_FILLS(ints, uint32_t, fill, 2)
DEFINE_FILLS(longs, uint64_t, fill, 3)
DEFINE_FILLS(objects, const Object *, fill_references, 2)

/* clang-format off */
#define FILL_ROWS(type, kind, name)                                                \
    {"java/util/Arrays", "fill", "([" type type ")V", FILLS(kind, fill_all_##name)}, \
    {"java/util/Arrays", "fill", "([" type "II" type ")V", FILLS(kind, fill_some_##name)}
/* clang-format on */

const Routine fill_routines[] = {
    FILL_ROWS("Z", BYTE, bytes),
    FILL_ROWS("B", BYTE, bytes),
    FILL_ROWS("C", CHAR, shorts),
    FILL_ROWS("S", SHORT, shorts),
    FILL_ROWS("I", INT, ints),
    FILL_ROWS("F", FLOAT, ints),
    FILL_ROWS("J", LONG, longs),
    FILL_ROWS("D", DOUBLE, longs),
    FILL_ROWS("Ljava/lang/Object;", REF, objects),
    {0},
};
