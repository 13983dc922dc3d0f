/* The layout of objects, and access to their fields (docs/execution-contract.md). */
#ifndef KILN_OBJECT_H
#define KILN_OBJECT_H
#include "vm/base/layout.h"
#include "vm/link/class.h"

typedef uint32_t Ref; /* a reference as the heap holds it */

/* While an object is locked, nothing but its unlocking changes the byte with the locked bit. */
enum {
    STATUS_PARKED = 1 << 0, /* unlocking must wake a thread */
    STATUS_PINNED = 1 << 1, /* never moves again */
    STATUS_COLLECTOR_BITS = 7 << 2,
    STATUS_HASH_SHIFT = 5,
    STATUS_HASH_MASK = (1 << 26) - 1, /* after the shift; 0 means no hash yet */
    STATUS_LOCK_BYTE_SHIFT = 24,
    STATUS_LOCKED_IN_BYTE = 1 << 7,
};
#define STATUS_LOCKED ((uint32_t)STATUS_LOCKED_IN_BYTE << STATUS_LOCK_BYTE_SHIFT)

static inline uint32_t status_hash(uint32_t status)
{
    return status >> STATUS_HASH_SHIFT & STATUS_HASH_MASK;
}

struct Object {
    Low klass;
    _Atomic uint32_t status;
};

struct Array {
    Object object;
    int32_t length;
};

static inline Class *object_class(const Object *object)
{
    return FROM_LOW(Class, object->klass);
}

static inline Object *ref_decode(Ref ref)
{
    return (Object *)((uintptr_t)ref << REF_SHIFT);
}

static inline Ref ref_encode(const Object *object)
{
    return (Ref)((uintptr_t)object >> REF_SHIFT);
}

static inline void card_mark(const void *field)
{
    ((volatile uint8_t *)CARD_TABLE_BASE)[(uintptr_t)field >> CARD_SHIFT] = CARD_DIRTY;
}

static inline void ref_store(Ref *field, const Object *value)
{
    *field = ref_encode(value);
    card_mark(field);
}

#define OBJECT_FIELD(Type, object, offset) (*(Type *)((char *)(object) + (offset)))

static inline Object *object_get_ref(const Object *object, size_t offset)
{
    return ref_decode(OBJECT_FIELD(Ref, object, offset));
}

static inline void object_set_ref(Object *object, size_t offset, const Object *value)
{
    ref_store(&OBJECT_FIELD(Ref, object, offset), value);
}

static inline uint32_t array_data_offset(size_t element_bytes)
{
    return element_bytes == 8 ? 16 : 12;
}

#define ARRAY_DATA(Type, array) ((Type *)((char *)(array) + array_data_offset(sizeof(Type))))

static inline void *array_element_address(const Array *array, int32_t index)
{
    uint32_t shift = object_class(&array->object)->element_shift;
    return (char *)array + array_data_offset(1U << shift) + ((size_t)index << shift);
}

static inline size_t array_size_bytes(const Class *array_class, int32_t length)
{
    uint32_t shift = array_class->element_shift;
    return ALIGN_UP(array_data_offset(1U << shift) + ((size_t)length << shift), 8);
}

static inline Object *array_get_ref(const Array *array, int32_t index)
{
    return ref_decode(ARRAY_DATA(Ref, array)[index]);
}

static inline void array_set_ref(Array *array, int32_t index, const Object *value)
{
    ref_store(&ARRAY_DATA(Ref, array)[index], value);
}

/* A field or element of any kind, with the barrier. */
static inline Value value_load(const void *address, Kind kind)
{
    switch (kind) {
    case KIND_BOOLEAN: return (Value){.bits = *(const uint8_t *)address};
    case KIND_BYTE: return (Value){.bits = (uint32_t)(*(const int8_t *)address)};
    case KIND_CHAR: return (Value){.bits = *(const uint16_t *)address};
    case KIND_SHORT: return (Value){.bits = (uint32_t)(*(const int16_t *)address)};
    case KIND_INT:
    case KIND_FLOAT: return (Value){.bits = *(const uint32_t *)address};
    case KIND_REF: return (Value){.ref = ref_decode(*(const Ref *)address)};
    default: return (Value){.bits = *(const uint64_t *)address};
    }
}

static inline void value_store(void *address, Kind kind, Value value)
{
    switch (kind) {
    case KIND_BOOLEAN: *(uint8_t *)address = value.bits & 1; break;
    case KIND_BYTE: *(uint8_t *)address = (uint8_t)value.bits; break;
    case KIND_CHAR:
    case KIND_SHORT: *(uint16_t *)address = (uint16_t)value.bits; break;
    case KIND_INT:
    case KIND_FLOAT: *(uint32_t *)address = (uint32_t)value.bits; break;
    case KIND_REF: ref_store(address, value.ref); break;
    default: *(uint64_t *)address = value.bits; break;
    }
}
#endif
