/* Verification types and assignability (JVMS 4.10.1.2). A class is loaded only when its name cannot settle a question.
 */
#include <string.h>

#include "vm/classfile/descriptor.h"
#include "vm/classfile/syntax.h"
#include "vm/link/dispatch.h"
#include "vm/link/known.h"
#include "vm/verify/checker.h"
#include "vm/verify/verify.h"

Type type_of_descriptor(const char *type)
{
    switch (*type) {
    case 'L': return LOW(symbol_intern(type + 1, strcspn(type + 1, ";")));
    case '[': return LOW(symbol_intern(type, (size_t)(descriptor_skip_type(type) - type)));
    case 'J': return TYPE_LONG;
    case 'D': return TYPE_DOUBLE;
    case 'F': return TYPE_FLOAT;
    case 'V': return TYPE_TOP;
    default: return TYPE_INT;
    }
}

Type type_of_class_constant(Checker *k, uint32_t index)
{
    require_constant(k, index, 1 << CONSTANT_CLASS);
    /* A hidden class has another name than its pool says. */
    return LOW(index == k->class->this_class_index ? k->class->name : pool_class_name(&k->class->pool, index));
}

Type type_array_of(Checker *k, Type component)
{
    const char *name = type_name(component)->text;
    if (strspn(name, "[") >= MAX_DIMENSIONS)
        reject(k, "Illegal anewarray instruction, array has more than 255 dimensions");
    return LOW(symbol_of_transient(arena_printf(k->method_arena, type_is_array(component) ? "[%s" : "[L%s;", name)));
}

Type type_component(Type array_of_references)
{
    return type_of_descriptor(type_name(array_of_references)->text + 1);
}

const Signature *signature_parse(Arena *arena, const Symbol *descriptor)
{
    const char *type = descriptor->text;
    Type parameters[MAX_ARGUMENTS];
    uint32_t count = 0, wide_count = 0;
    if (*type == '(') {
        for (type++; *type != ')'; type = descriptor_skip_type(type)) {
            parameters[count] = type_of_descriptor(type);
            wide_count += type_is_wide(parameters[count++]);
        }
        type++;
    }
    Signature *signature = arena_alloc(arena, sizeof *signature + count * sizeof(Type));
    *signature = (Signature){count, count + wide_count, type_of_descriptor(type)};
    memcpy(signature->parameters, parameters, count * sizeof(Type));
    return signature;
}

const Signature *signature_of_member(Checker *k, uint32_t index)
{
    const ConstantPool *pool = &k->class->pool;
    uint32_t descriptor = pool->entries[pool->entries[index].second].second;
    if (!k->signatures[descriptor])
        k->signatures[descriptor] = signature_parse(k->class_arena, pool_utf8(pool, descriptor));
    return k->signatures[descriptor];
}

Class *type_load(Checker *k, Type named)
{
    Class *c = verify_load(k->thread, k->class, type_name(named));
    if (!c)
        checker_abandon(k);
    return c;
}

static bool is_named_type_assignable(Checker *k, Type from, Type to)
{
    if (from == to || type_name(to) == known.Object->name)
        return true;
    if (type_is_array(to)) {
        if (!type_is_array(from))
            return false;
        Type from_component = type_component(from), to_component = type_component(to);
        return type_is_named(from_component) && type_is_named(to_component) &&
               is_named_type_assignable(k, from_component, to_component);
    }
    Class *target = type_load(k, to);
    if (type_is_array(from))
        return target == known.Cloneable || target == known.Serializable;
    /* Interfaces are checked when their methods are called. */
    return class_is_interface(target) || class_is_subtype(type_load(k, from), target);
}

bool type_is_assignable_slow(Checker *k, Type from, Type to)
{
    if (to == TYPE_ANY_REFERENCE)
        return from == TYPE_NULL || from == TYPE_UNINITIALIZED_THIS || from >= TYPE_UNINITIALIZED;
    return type_is_named(to) && (from == TYPE_NULL || (type_is_named(from) && is_named_type_assignable(k, from, to)));
}
