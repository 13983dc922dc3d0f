/* Handlers for fields, arrays, allocation, type tests and locks. */
#ifndef KILN_HANDLERS_OBJECTS_H
#define KILN_HANDLERS_OBJECTS_H
#include "vm/heap/volatile.h"
#include "vm/interp/handlers/handler.h"
#include "vm/thread/monitor.h"

INLINE Value load_field(const void *address, Kind kind, bool is_volatile)
{
    return is_volatile ? value_load_volatile(address, kind) : value_load(address, kind);
}

INLINE void store_field(void *address, Kind kind, bool is_volatile, Value value)
{
    if (is_volatile)
        value_store_volatile(address, kind, value);
    else
        value_store(address, kind, value);
}

#define FIELD_HANDLERS(name, kind, variant)                          \
    HANDLER(get_field_##name, GET_FIELD, kind, variant)              \
    {                                                                \
        SLOW_IF_B_IS_NULL();                                         \
        A = load_field((char *)B.ref + X_LOW, KIND_##kind, variant); \
        return NEXT;                                                 \
    }                                                                \
    HANDLER(put_field_##name, PUT_FIELD, kind, variant)              \
    {                                                                \
        SLOW_IF_B_IS_NULL();                                         \
        store_field((char *)B.ref + X_LOW, KIND_##kind, variant, A); \
        return NEXT;                                                 \
    }                                                                \
    HANDLER(get_static_##name, GET_STATIC, kind, variant)            \
    {                                                                \
        A = load_field(ref_decode(X), KIND_##kind, variant);         \
        return NEXT;                                                 \
    }                                                                \
    HANDLER(put_static_##name, PUT_STATIC, kind, variant)            \
    {                                                                \
        store_field(ref_decode(X), KIND_##kind, variant, A);         \
        return NEXT;                                                 \
    }

#define FOR_EACH_FIELD_KIND(X) X(BOOLEAN) X(BYTE) X(CHAR) X(SHORT) X(INT) X(FLOAT) X(LONG) X(DOUBLE) X(REF)
#define FIELD_KIND_HANDLERS(kind)             \
    FIELD_HANDLERS(kind, kind, VARIANT_PLAIN) \
    FIELD_HANDLERS(volatile_##kind, kind, VARIANT_VOLATILE)
FOR_EACH_FIELD_KIND(FIELD_KIND_HANDLERS)

/* False may also mean that the slow path must look further. */
INLINE bool is_surely_subtype(const Class *sub, const Class *super)
{
    if (LIKELY(super->display_index != NOT_IN_DISPLAY))
        return sub->display[super->display_index] == LOW(super);
    ClassCacheEntry entry = class_cache_find(sub, LOW(super));
    return entry.key == LOW(super) && entry.value;
}

#define ELEMENT_HANDLERS(kind, Type)                                                                                 \
    HANDLER(get_element_##kind, GET_ELEMENT, kind, VARIANT_PLAIN)                                                    \
    {                                                                                                                \
        const Array *array = (const Array *)B.ref;                                                                   \
        uint32_t index = C.i;                                                                                        \
        SLOW_IF_B_IS_NULL();                                                                                         \
        SLOW_UNLESS(index < (uint32_t)array->length);                                                                \
        A = value_load(&ARRAY_DATA(Type, array)[index], KIND_##kind);                                                \
        return NEXT;                                                                                                 \
    }                                                                                                                \
    HANDLER(put_element_##kind, PUT_ELEMENT, kind, VARIANT_PLAIN)                                                    \
    {                                                                                                                \
        Array *array = (Array *)B.ref;                                                                               \
        uint32_t index = C.i;                                                                                        \
        Value value = A;                                                                                             \
        SLOW_IF_B_IS_NULL();                                                                                         \
        SLOW_UNLESS(index < (uint32_t)array->length);                                                                \
        const Class *array_class = object_class(&array->object);                                                     \
        if (KIND_##kind == KIND_REF)                                                                                 \
            SLOW_UNLESS(UNLIKELY(!value.ref) || is_surely_subtype(object_class(value.ref), array_class->component)); \
        if (KIND_##kind == KIND_BYTE && array_class->element_kind == KIND_BOOLEAN)                                   \
            value.bits &= 1;                                                                                         \
        value_store(&ARRAY_DATA(Type, array)[index], KIND_##kind, value);                                            \
        return NEXT;                                                                                                 \
    }

ELEMENT_HANDLERS(BYTE, int8_t)
ELEMENT_HANDLERS(CHAR, uint16_t)
ELEMENT_HANDLERS(SHORT, int16_t)
ELEMENT_HANDLERS(INT, int32_t)
ELEMENT_HANDLERS(FLOAT, float)
ELEMENT_HANDLERS(LONG, int64_t)
ELEMENT_HANDLERS(DOUBLE, double)
ELEMENT_HANDLERS(REF, Ref)

HANDLER(length, LENGTH, INT, VARIANT_PLAIN)
{
    SLOW_IF_B_IS_NULL();
    A = int_value(((const Array *)B.ref)->length);
    return NEXT;
}

INLINE uint64_t allocate(HANDLER_PARAMETERS, size_t size_bytes, bool is_array)
{
    SLOW_UNLESS(size_bytes <= (size_t)(self->buffer.end - self->buffer.top));
    atomic_signal_fence(memory_order_acquire); /* or a stencil would write A first, and need code to undo that */
    Array *made = (Array *)self->buffer.top;
    self->buffer.top += size_bytes;
    made->object.klass = X_LOW;
    if (is_array)
        made->length = B.i;
    atomic_thread_fence(memory_order_release); /* the header, before any store that publishes the object */
    A.ref = &made->object;
    return NEXT;
}

HANDLER(new, NEW, REF, VARIANT_PLAIN)
{
    return allocate(HANDLER_ARGUMENTS, INSTANCE_BYTES, false);
}

HANDLER(new_array, NEW_ARRAY, NONE, VARIANT_PLAIN)
{
    SLOW_UNLESS(B.i >= 0);
    return allocate(HANDLER_ARGUMENTS, array_size_bytes(FROM_LOW(Class, X_LOW), B.i), true);
}

INLINE uint64_t test_type(HANDLER_PARAMETERS, bool is_cast, bool is_cached, bool is_profiling)
{
    const Object *object = B.ref;
    bool is_instance = is_cast;
    if (is_profiling)
        profile_record_type(CELL, object);
    if (object && is_cached) {
        ClassCacheEntry entry = class_cache_find(object_class(object), X_LOW);
        SLOW_UNLESS(entry.key == X_LOW);
        is_instance = entry.value;
    } else if (object) {
        is_instance = object_class(object)->display[DISPLAY_INDEX] == X_LOW;
    }
    if (is_cast)
        SLOW_UNLESS(is_instance);
    else
        A = int_value(is_instance);
    return NEXT;
}

#define TYPE_TEST_HANDLER(name, op, variant)                                                                      \
    PROFILED_HANDLER(name, op, REF, variant)                                                                      \
    {                                                                                                             \
        return test_type(HANDLER_ARGUMENTS, RC_##op == RC_CHECK_CAST, (variant) == VARIANT_CACHED, is_profiling); \
    }
TYPE_TEST_HANDLER(check_cast, CHECK_CAST, VARIANT_PLAIN)
TYPE_TEST_HANDLER(check_cast_cached, CHECK_CAST, VARIANT_CACHED)
TYPE_TEST_HANDLER(instance_of, INSTANCE_OF, VARIANT_PLAIN)
TYPE_TEST_HANDLER(instance_of_cached, INSTANCE_OF, VARIANT_CACHED)

HANDLER(monitor_enter, MONITOR_ENTER, REF, VARIANT_PLAIN)
{
    SLOW_UNLESS(A.ref && monitor_try_enter(self, A.ref));
    return NEXT;
}

HANDLER(monitor_exit, MONITOR_EXIT, REF, VARIANT_PLAIN)
{
    SLOW_UNLESS(A.ref && monitor_try_exit(self, A.ref));
    return NEXT;
}
#endif
