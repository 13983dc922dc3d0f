/* Questions about objects and their classes, and allocation by class. */
#include "jit/build/intrinsics/intrinsic.h"
#include "vm/link/known.h"
#include "vm/link/mirror.h"

static bool get_class(Site *site)
{
    return gives(site, EMIT_NODE(site->b, NODE(MIRROR, TYPE_REF, .ref_type = exact_type(known.Class)),
                                 emit_class_of(site->b, site->args[0])));
}

static bool identity_hash(Site *site)
{
    if (!may_guard(site))
        return false;
    guard(site, emit_is_non_null(site->b, site->args[0]));
    return gives(site, EMIT_NODE(site->b, NODE(IDENTITY_HASH, TYPE_I32, ), site->args[0]));
}

Node *reflected_class(Builder *b, Node *mirror)
{
    if (node_object(mirror))
        return graph_class(b->graph, mirror_class(node_object(mirror)));
    Field *field = known.Class->fields;
    while (field->offset != offsets.Class_vmClass || field->access & ACC_STATIC)
        field++;
    return EMIT_NODE(b, NODE(LOAD_FIELD, TYPE_I32, .field = field), mirror);
}

static bool is_instance(Site *site)
{
    return gives(site, build_instance_of(site->b, site->args[1], reflected_class(site->b, site->args[0])));
}

static bool is_assignable_from(Site *site)
{
    if (!may_guard(site))
        return false;
    guard(site, emit_is_non_null(site->b, site->args[1]));
    return gives(site, emit_is_subtype(site->b, reflected_class(site->b, site->args[1]),
                                       reflected_class(site->b, site->args[0])));
}

static bool new_array(Site *site)
{
    Class *array_class = node_object(site->args[0]) ? mirror_class(node_object(site->args[0]))->array_class : NULL;
    if (!array_class || has_failed_here(site->b, REASON_ARITHMETIC))
        return false;
    return gives(site, build_new_array(site->b, array_class, site->args[1]));
}

static bool allocate_instance(Site *site)
{
    Class *c = node_object(site->args[1]) ? mirror_class(node_object(site->args[1])) : NULL;
    if (!c || !c->instance_bytes || c->access & ACC_ABSTRACT || c == known.Class || !class_is_initialized(c))
        return false;
    return gives(site, build_new(site->b, c));
}

const Intrinsic class_intrinsics[] = {
    {"java/lang/Object", "getClass", NULL, get_class, 0},
    {"java/lang/Object", "hashCode", NULL, identity_hash, 0},
    {"java/lang/System", "identityHashCode", NULL, identity_hash, 0},
    {"java/lang/Class", "isInstance", NULL, is_instance, 0},
    {"java/lang/Class", "isAssignableFrom", NULL, is_assignable_from, 0},
    {"java/lang/reflect/Array", "newArray", NULL, new_array, 0},
    {"jdk/internal/misc/Unsafe", "allocateInstance", NULL, allocate_instance, 0},
    {0},
};
