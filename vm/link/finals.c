#include "vm/link/finals.h"

#include "vm/base/hooks.h"
#include "vm/link/loader.h"

/* The mark comes last, since a thread that sees it takes no lock. Code cannot be installed in between. */
uint32_t field_expose(Thread *t, const Field *field)
{
    if (field_is_sealed(field)) {
        vm_mutex_lock(t, &hierarchy_lock);
        if (jit_hooks.field_exposing)
            jit_hooks.field_exposing(t, field);
        __atomic_fetch_or(&((Field *)field)->flags, FIELD_EXPOSED, __ATOMIC_SEQ_CST);
        vm_mutex_unlock(&hierarchy_lock);
    }
    return field->offset;
}
