#include "vm/link/finals.h"

#include <string.h>

#include "vm/base/hooks.h"
#include "vm/classfile/bytecodes.h"
#include "vm/link/loader.h"

/* An operand may be mistaken for the instruction, which errs on the safe side and is much faster than decoding. */
static bool may_store(const Method *method, Bytecode store, const Field *field)
{
    const ConstantPool *pool = &method->owner->pool;
    for (uint32_t bci = 0; bci + 2 < method->bytecode_length; bci++) {
        const uint8_t *found = memchr(method->bytecode + bci, (int)store, method->bytecode_length - 2 - bci);
        if (!found)
            break;
        uint32_t index = read_u2(found + 1);
        if (pool_tag(pool, index) == CONSTANT_FIELDREF && pool_member_name(pool, index) == field->name)
            return true;
        bci = (uint32_t)(found - method->bytecode);
    }
    return false;
}

bool field_may_be_reassigned(const Field *field)
{
    const Class *c = field->owner;
    if (c->major_version >= 53)
        return false;
    bool is_static = field->access & ACC_STATIC;
    const Symbol *initializer = is_static ? SYM("<clinit>") : SYM("<init>");
    for (const Method *method = c->methods; method < c->methods + c->method_count; method++)
        if (method->name != initializer && may_store(method, is_static ? BC_PUTSTATIC : BC_PUTFIELD, field))
            return true;
    return false;
}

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
