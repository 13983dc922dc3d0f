/* Clones and copies of objects whose class the compiler does not know. They are young, so they need no card marks. */
#include <sys/param.h>

#include "runtime/lang/routines/allocation.h"
#include "vm/heap/copy.h"
#include "vm/link/known.h"
#include "vm/link/mirror.h"

enum { MAX_BYTES_BY_WORDS = 96 };

static bool is_plainly_cloneable(const Class *c)
{
    return (c->flags & (CLASS_CLONEABLE | CLASS_FINALIZABLE)) == CLASS_CLONEABLE && c->reference_type == REFERENCE_NONE;
}

static uint64_t clone_any(const Object *object)
{
    const Class *c = object_class(object);
    size_t size_bytes = class_is_array(c) ? array_size_bytes(c, ((const Array *)object)->length) : c->instance_bytes;
    if (class_is_array(c) ? size_bytes > MAX_ROUTINE_BYTES : !is_plainly_cloneable(c))
        return REFUSED;
    Object *copy = new_of_size(thread_current(), c, size_bytes);
    if (copy && size_bytes > MAX_BYTES_BY_WORDS)
        copy_untorn(copy + 1, object + 1, size_bytes - sizeof(Object));
    else if (copy)
        for (size_t at = sizeof(Object); at < size_bytes; at += sizeof(uint64_t))
            OBJECT_FIELD(uint64_t, copy, at) = OBJECT_FIELD(const volatile uint64_t, object, at); /* not memcpy */
    return published(copy);
}

ALWAYS_INLINE uint64_t copy_range(Array *original, int32_t from, int64_t length, Class *c)
{
    if (!has_range(original, from, 0) || (uint64_t)length > MAX_ROUTINE_BYTES / sizeof(Ref) ||
        c->element_kind != KIND_REF)
        return REFUSED;
    Array *copy = new_array(thread_current(), c, (int32_t)length);
    int32_t count = (int32_t)MIN(original->length - from, length);
    if (!copy)
        return REFUSED;
    if (object_class(&original->object) == c || c == known.ObjectArray)
        copy_narrow(ARRAY_DATA(Ref, copy), ARRAY_DATA(Ref, original) + from, (size_t)count * sizeof(Ref));
    else if (!array_copy_quietly(&original->object, from, &copy->object, 0, count))
        return REFUSED;
    return published(copy);
}

static uint64_t copy_of(Array *original, int32_t length)
{
    return original ? copy_range(original, 0, length, object_class(&original->object)) : REFUSED;
}

static uint64_t copy_of_as(Array *original, int32_t length, const Object *type)
{
    return type ? copy_range(original, 0, length, mirror_class(type)) : REFUSED;
}

static uint64_t copy_of_range_as(Array *original, int32_t from, int32_t to, const Object *type)
{
    return type ? copy_range(original, from, (int64_t)to - from, mirror_class(type)) : REFUSED;
}

#define ARRAYS "java/util/Arrays"
#define OBJECTS "[Ljava/lang/Object;"

const Routine copy_routines[] = {
    {"java/lang/Object", "clone", NULL, ALLOCATES(clone_any), .result_is_new = true},
    {ARRAYS, "copyOf", "(" OBJECTS "I)" OBJECTS, ALLOCATES(copy_of)},
    {ARRAYS, "copyOf", "(" OBJECTS "ILjava/lang/Class;)" OBJECTS, ALLOCATES(copy_of_as)},
    {ARRAYS, "copyOfRange", "(" OBJECTS "IILjava/lang/Class;)" OBJECTS, ALLOCATES(copy_of_range_as)},
    {0},
};
