/* Final instance fields that only their constructors can set. Compiled code assumes that they stay so. */
#ifndef KILN_FINALS_H
#define KILN_FINALS_H
#include "vm/link/class.h"

/* Before version 53, any method of the class may set one. */
static inline bool field_is_sealed(const Field *field)
{
    return (field->access & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL && field->owner->major_version >= 53 &&
           !(__atomic_load_n(&field->flags, __ATOMIC_RELAXED) & FIELD_EXPOSED);
}

/* Whether a method other than an initializer may set this final field, static or not. */
bool field_may_be_reassigned(const Field *field);

/* To be called before anything but a constructor gets a way to set the field, such as its offset. It may stop the
 * world. Returns the offset. */
uint32_t field_expose(Thread *t, const Field *field);
#endif
