/* For routines that read the fields of classes which may be loaded only after they are first called. */
#ifndef KILN_ROUTINE_FIELDS_H
#define KILN_ROUTINE_FIELDS_H
#include "runtime/lang/routines/routines.h"
#include "vm/link/loader.h"

typedef struct {
    const char *class_name, *name;
    const Field *_Atomic field;
} LazyField;

/* NULL until the boot loader has the class. */
static inline const Field *find_field(LazyField *lazy)
{
    if (UNLIKELY(!lazy->field)) {
        const Class *c = class_find_loaded(boot_loader, symbol_of(lazy->class_name));
        const Field *field = c ? class_declared_field(c, symbol_of(lazy->name), NULL) : NULL;
        if (field)
            lazy->field = field;
    }
    return lazy->field;
}

/* With no holder, a static. Zero if the field is not there. */
static inline Value read_field(LazyField *lazy, const Object *holder)
{
    const Field *field = find_field(lazy);
    if (!field)
        return (Value){0};
    Value value = value_load((const char *)(holder ?: field->owner->mirror) + field->offset, field->kind);
    atomic_thread_fence(memory_order_acquire);
    return value;
}

#define READ_FIELD(class_name, name, holder)              \
    ({                                                    \
        static LazyField lazy = {class_name, name, NULL}; \
        read_field(&lazy, holder);                        \
    })
#endif
