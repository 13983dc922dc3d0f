/* java.lang.Class objects. A mirror is pinned, and ends with its class's static fields: references first, 8 bytes
 * each (the 32-bit reference in the lower half). */
#ifndef KILN_MIRROR_H
#define KILN_MIRROR_H
#include "vm/heap/object.h"
#include "vm/link/known.h"

static inline Class *mirror_class(const Object *mirror)
{
    return FROM_LOW(Class, OBJECT_FIELD(Low, mirror, offsets.Class_vmClass));
}

static inline uint32_t mirror_statics_offset(void)
{
    return known.Class->instance_bytes;
}

/* Sets `module` in the mirrors that were made before java.base had its object. */
void mirror_patch_java_base(Object *module);
#endif
