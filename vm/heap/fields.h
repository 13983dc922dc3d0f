/* The size of an object and the places of its references, for the collector's loops. */
#ifndef KILN_FIELDS_H
#define KILN_FIELDS_H
#include <string.h>
#include <sys/param.h>

#include "vm/base/simd.h"
#include "vm/link/mirror.h"

typedef void FieldVisitor(Ref *field, void *context);

static inline size_t object_size_in_class(const Object *object, const Class *c)
{
    if (class_is_array(c))
        return array_size_bytes(c, ((const Array *)object)->length);
    if (UNLIKELY(c->flags & CLASS_IS_MIRROR) && mirror_class(object))
        return c->instance_bytes + ALIGN_UP((size_t)mirror_class(object)->static_bytes, 8);
    return c->instance_bytes;
}

/* The places may overlap. The usual sizes take no loop. */
ALWAYS_INLINE void move_object(Object *to, const Object *from, size_t size_bytes)
{
    char *target = (char *)to;
    const char *source = (const char *)from;
    if (size_bytes - 16 <= 16) {
        Bytes16 head = AT(Bytes16, source), tail = AT(Bytes16, source + size_bytes - 16);
        AT(Bytes16, target) = head;
        AT(Bytes16, target + size_bytes - 16) = tail;
    } else if (size_bytes - 32 <= 32) {
        Bytes32 head = AT(Bytes32, source), tail = AT(Bytes32, source + size_bytes - 32);
        AT(Bytes32, target) = head;
        AT(Bytes32, target + size_bytes - 32) = tail;
    } else {
        memmove(to, from, size_bytes);
    }
}

/* Visits the reference fields or elements that lie in [from, to). A Reference's referent is one of them. */
ALWAYS_INLINE void object_visit_fields_between(Object *object, char *from, char *to, FieldVisitor *visit, void *context)
{
    const Class *c = object_class(object);
    if (c->element_kind == KIND_REF) {
        Ref *elements = ARRAY_DATA(Ref, object);
        Ref *end = MIN(elements + ((Array *)object)->length, (Ref *)to);
        for (Ref *element = MAX(elements, (Ref *)from); element < end; element++)
            visit(element, context);
        return;
    }
    for (uint32_t i = 0; i < c->ref_count; i++) {
        char *field = (char *)object + c->ref_offsets[i];
        if (field >= from && field < to)
            visit((Ref *)field, context);
    }
    if ((c->flags & CLASS_IS_MIRROR) && mirror_class(object)) {
        char *statics = (char *)object + mirror_statics_offset();
        char *end = MIN(statics + (size_t)mirror_class(object)->static_ref_count * 8, to);
        for (char *field = MAX(statics, (char *)ALIGN_UP((uintptr_t)from, 8)); field < end; field += 8)
            visit((Ref *)field, context);
    }
}

ALWAYS_INLINE void object_visit_fields(Object *object, FieldVisitor *visit, void *context)
{
    object_visit_fields_between(object, (char *)object, (char *)HEAP_END, visit, context);
}
#endif
