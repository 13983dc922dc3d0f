/* The lattice of reference types. */
#include "jit/ir/simplifier.h"

#include "vm/link/dispatch.h"
#include "vm/link/known.h"

bool class_is_leaf(const Class *c)
{
    while (c->element_kind == KIND_REF)
        c = c->component;
    return c->access & ACC_FINAL || c->primitive_kind != KIND_NONE;
}

static Class *common_supertype(Class *a, Class *b)
{
    if (class_is_subtype(a, b))
        return b;
    if (a->element_kind == KIND_REF && b->element_kind == KIND_REF && !class_is_subtype(b, a))
        return known.ObjectArray;
    while (a && !class_is_subtype(b, a))
        a = a->super;
    return a;
}

RefType ref_type_meet(RefType a, RefType b)
{
    if (a.is_null || b.is_null) {
        RefType other = a.is_null ? b : a;
        other.is_non_null = false;
        return other;
    }
    return (RefType){
        .klass = a.klass && b.klass ? common_supertype(a.klass, b.klass) : NULL,
        .is_exact = a.is_exact && b.is_exact && a.klass == b.klass,
        .is_non_null = a.is_non_null && b.is_non_null,
    };
}

/* Of unrelated bounds only one can be kept, and a class says more about fields and methods than an interface. */
static bool is_better_bound(RefType a, RefType b)
{
    if (!a.klass || b.is_exact)
        return false;
    if (!b.klass || a.is_exact || class_is_subtype(a.klass, b.klass))
        return true;
    return class_is_interface(b.klass) && !class_is_subtype(b.klass, a.klass);
}

RefType ref_type_join(RefType a, RefType b)
{
    if (a.is_null || b.is_null)
        return (RefType){.is_null = true};
    RefType both = is_better_bound(b, a) ? b : a;
    both.is_exact |= both.klass && class_is_leaf(both.klass);
    both.is_non_null = a.is_non_null || b.is_non_null;
    return both;
}

static bool classes_are_disjoint(Class *a, Class *b)
{
    if (class_is_subtype(a, b) || class_is_subtype(b, a))
        return false;
    if (a->element_kind == KIND_REF && b->element_kind == KIND_REF)
        return classes_are_disjoint(a->component, b->component);
    /* Only a class that is not loaded yet could be both, by extending one and implementing the other. */
    bool may_extend = !((a->access | b->access) & ACC_FINAL);
    return !(may_extend && (class_is_interface(a) || class_is_interface(b)));
}

bool ref_types_are_disjoint(RefType a, RefType b)
{
    if (a.is_null || b.is_null)
        return true;
    if (!a.klass || !b.klass)
        return false;
    if (a.is_exact && b.is_exact)
        return a.klass != b.klass;
    if (a.is_exact || b.is_exact)
        return a.is_exact ? !class_is_subtype(a.klass, b.klass) : !class_is_subtype(b.klass, a.klass);
    return classes_are_disjoint(a.klass, b.klass);
}

RefType class_bound(Simplifier *s, const Block *block, Node *klass)
{
    Node *constant = facts_about(s, block, klass).constant;
    if (constant && constant->op == IR_CLASS)
        return (RefType){.klass = constant->klass, .is_exact = true};
    RefType bound = {0};
    if (klass->op == IR_CLASS_OF) {
        bound = simplify_type(s, block, klass->inputs[0]);
    } else if (klass->op == IR_COMPONENT) {
        bound = class_bound(s, block, klass->inputs[0]);
        bound.klass = bound.klass ? bound.klass->component : NULL;
    }
    return (RefType){.klass = bound.klass, .is_exact = bound.klass && bound.is_exact};
}

static bool exists_on_entry(const Node *node)
{
    return node->op == IR_CONSTANT || node->op == IR_PARAMETER || node->op == IR_OSR_SLOT;
}

bool references_are_distinct(const Node *a, const Node *b)
{
    if (a == b)
        return false;
    if (node_is_allocation(a) || node_is_allocation(b))
        return (node_is_allocation(a) || exists_on_entry(a)) && (node_is_allocation(b) || exists_on_entry(b));
    return a->op == IR_CONSTANT && b->op == IR_CONSTANT;
}
