#include "vm/classfile/attributes.h"

#include <string.h>

#include "vm/base/metadata.h"
#include "vm/flags/flags.h"

#define AS_ATTRIBUTE_INFO(name, ...) {#name, __VA_ARGS__},
const AttributeInfo attribute_info[ATTRIBUTE_UNKNOWN] = {FOR_EACH_ATTRIBUTE(AS_ATTRIBUTE_INFO)};

#define AS_KEPT_BIT(name, places, since, fixed, entry, properties) \
    | ((properties)&ATTRIBUTE_KEPT ? 1U << ATTRIBUTE_##name : 0)
static const uint32_t kept_kinds = 0 FOR_EACH_ATTRIBUTE(AS_KEPT_BIT);

/* After `ends` come the attributes' bytes, in the order of their kinds. */
struct Attributes {
    uint32_t present;
    uint32_t ends[]; /* of each present attribute, from the start of the first */
};

AttributeKind attribute_kind_of(const Symbol *name)
{
#define AS_NAME_TEST(attribute, ...) \
    if (name == SYM(#attribute))     \
        return ATTRIBUTE_##attribute;
    FOR_EACH_ATTRIBUTE(AS_NAME_TEST)
    return ATTRIBUTE_UNKNOWN;
}

const Attributes *attributes_keep(const Class *owner, const AttributeSet *set)
{
    uint32_t present = set->present & kept_kinds, count = 0;
    if (!present)
        return NULL;
    size_t data_bytes = 0;
    for (uint32_t left = present; left; left &= left - 1, count++)
        data_bytes += set->bytes[__builtin_ctz(left)].length;

    size_t size_bytes = sizeof(Attributes) + count * sizeof(uint32_t) + data_bytes;
    bool is_cold = flags.MakeSnapshot && !owner->zone && present >> ATTRIBUTE_LineNumberTable & 1;
    Attributes *attributes = is_cold ? metadata_alloc_cold(size_bytes) : class_alloc(owner, size_bytes);
    attributes->present = present;
    uint8_t *data = (uint8_t *)&attributes->ends[count];
    for (uint32_t left = present, i = 0, end = 0; left; left &= left - 1) {
        Bytes bytes = set->bytes[__builtin_ctz(left)];
        memcpy(data + end, bytes.data, bytes.length);
        attributes->ends[i++] = end += bytes.length;
    }
    return attributes;
}

size_t attributes_size_bytes(const Attributes *attributes)
{
    int count = attributes ? __builtin_popcount(attributes->present) : 0;
    return count ? sizeof *attributes + count * sizeof(uint32_t) + attributes->ends[count - 1] : 0;
}

bool attributes_lie_within(const Attributes *attributes, size_t room_bytes)
{
    if (room_bytes < sizeof *attributes || !attributes->present || attributes->present & ~kept_kinds)
        return false;
    int count = __builtin_popcount(attributes->present);
    if (room_bytes < sizeof *attributes + count * sizeof(uint32_t))
        return false;
    for (int i = 1; i < count; i++)
        if (attributes->ends[i] < attributes->ends[i - 1])
            return false;
    return attributes_size_bytes(attributes) <= room_bytes;
}

Bytes attribute_get(const Attributes *attributes, AttributeKind kind)
{
    if (!attributes || !(attributes->present >> kind & 1))
        return (Bytes){0};
    const uint8_t *data = (const uint8_t *)&attributes->ends[__builtin_popcount(attributes->present)];
    int position = __builtin_popcount(attributes->present & ((1U << kind) - 1));
    uint32_t start = position ? attributes->ends[position - 1] : 0;
    return (Bytes){data + start, attributes->ends[position] - start};
}

Bytes attribute_find(const Attributes *attributes, const Symbol *name)
{
    return attributes ? attribute_get(attributes, attribute_kind_of(name)) : (Bytes){0};
}
