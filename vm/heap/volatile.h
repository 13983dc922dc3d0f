/* Volatile fields, for C. Every tier must use sequentially consistent accesses, and not plain ones between fences: on
 * AArch64 the two do not mix, since a plain load may pass an earlier `stlr`. */
#ifndef KILN_VOLATILE_H
#define KILN_VOLATILE_H
#include "vm/heap/object.h"

#define LOAD_VOLATILE(Type) __atomic_load_n((const Type *)address, __ATOMIC_SEQ_CST)
#define STORE_VOLATILE(Type, bits) __atomic_store_n((Type *)address, (Type)(bits), __ATOMIC_SEQ_CST)

static inline Value value_load_volatile(const void *address, Kind kind)
{
    switch (kind) {
    case KIND_BOOLEAN: return (Value){.bits = LOAD_VOLATILE(uint8_t)};
    case KIND_BYTE: return (Value){.bits = (uint32_t)LOAD_VOLATILE(int8_t)};
    case KIND_CHAR: return (Value){.bits = LOAD_VOLATILE(uint16_t)};
    case KIND_SHORT: return (Value){.bits = (uint32_t)LOAD_VOLATILE(int16_t)};
    case KIND_INT:
    case KIND_FLOAT: return (Value){.bits = LOAD_VOLATILE(uint32_t)};
    case KIND_REF: return (Value){.ref = ref_decode(LOAD_VOLATILE(Ref))};
    default: return (Value){.bits = LOAD_VOLATILE(uint64_t)};
    }
}

static inline void value_store_volatile(void *address, Kind kind, Value value)
{
    switch (kind) {
    case KIND_BOOLEAN: STORE_VOLATILE(uint8_t, value.bits & 1); break;
    case KIND_BYTE: STORE_VOLATILE(uint8_t, value.bits); break;
    case KIND_CHAR:
    case KIND_SHORT: STORE_VOLATILE(uint16_t, value.bits); break;
    case KIND_INT:
    case KIND_FLOAT: STORE_VOLATILE(uint32_t, value.bits); break;
    case KIND_REF:
        STORE_VOLATILE(Ref, ref_encode(value.ref));
        card_mark(address);
        break;
    default: STORE_VOLATILE(uint64_t, value.bits); break;
    }
}

#undef LOAD_VOLATILE
#undef STORE_VOLATILE
#endif
