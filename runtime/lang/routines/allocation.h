/* For routines that allocate. Each function gives NULL if only a collection could make room; the routine then refuses.
 */
#ifndef KILN_ROUTINE_ALLOCATION_H
#define KILN_ROUTINE_ALLOCATION_H
#include "runtime/lang/routines/routines.h"
#include "vm/heap/copy.h"
#include "vm/heap/observers.h"
#include "vm/link/known.h"
#include "vm/link/loader.h"
#include "vm/thread/thread.h"

static inline Object *new_of_size(Thread *t, const Class *c, size_t size_bytes)
{
    Object *object = (Object *)t->buffer.top;
    if (LIKELY(size_bytes <= (size_t)(t->buffer.end - t->buffer.top)))
        t->buffer.top += size_bytes;
    else if ((object = heap_allocate_quietly(t, size_bytes)))
        heap_note_allocation(t, c);
    else
        return NULL;
    object->klass = LOW(c);
    return object;
}

static inline Object *new_instance(Thread *t, const Class *c)
{
    return new_of_size(t, c, c->instance_bytes);
}

static inline Array *new_array(Thread *t, const Class *c, int32_t length)
{
    Array *array = (Array *)new_of_size(t, c, array_size_bytes(c, length));
    if (array)
        array->length = length;
    return array;
}

/* The string is Latin-1, since its coder is zero. */
static inline Object *new_latin1_string(Thread *t, const uint8_t *from, int32_t length)
{
    Array *value = new_array(t, class_primitive_array(KIND_BYTE), length);
    if (!value)
        return NULL;
    copy_into_new(bytes_of(value), from, (size_t)length, &t->buffer);
    Object *string = new_instance(t, known.String);
    if (string)
        OBJECT_FIELD(Ref, string, offsets.String_value) = ref_encode(&value->object); /* young, so it needs no card */
    return string;
}

/* A routine's result, which other threads must not see before its contents. */
static inline uint64_t published(const void *object)
{
    atomic_thread_fence(memory_order_release);
    return object ? (uintptr_t)object : REFUSED;
}
#endif
