/* For routines that read the fields of classes which may be loaded only after they are first called. */
#ifndef KILN_ROUTINE_FIELDS_H
#define KILN_ROUTINE_FIELDS_H
#include "runtime/lang/routines/routines.h"

typedef struct {
    const char *class_name, *name;
    const Field *_Atomic field;
} LazyField;

const Field *look_up_field(LazyField *lazy);

/* NULL until the boot loader has the class. */
static inline const Field *find_field(LazyField *lazy)
{
    return lazy->field ?: look_up_field(lazy);
}

/* With no holder, a static. A field that is not there reads as zero. */
static inline const void *field_address(LazyField *lazy, const Object *holder)
{
    static const uint64_t zero;
    const Field *field = find_field(lazy);
    return field ? (const char *)(holder ?: field->owner->mirror) + field->offset : (const char *)&zero;
}

#define READ_FIELD(Type, class_name, name, holder)                                     \
    ({                                                                                 \
        static LazyField lazy = {class_name, name, NULL};                              \
        __atomic_load_n((const Type *)field_address(&lazy, holder), __ATOMIC_ACQUIRE); \
    })
#define READ_REFERENCE(class_name, name, holder) ref_decode(READ_FIELD(Ref, class_name, name, holder))
#endif
