#include "vm/link/stand_in.h"

#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/internal.h"

/* The interface's cache remembers it, by an address within the original that is no other key. */
Method *stand_in_for(Class *interface, Method *original, bool is_special)
{
    Low key = LOW(is_special ? &original->descriptor : &original->name);
    ClassCacheEntry known = class_cache_find(interface, key);
    if (known.key)
        return FROM_LOW(Method, known.value);
    StandIn *stand_in = CLASS_NEW(interface, StandIn, 1);
    *stand_in = (StandIn){{.owner = interface,
                           .name = original->name,
                           .descriptor = original->descriptor,
                           .arg_kinds = original->arg_kinds,
                           .arg_count = original->arg_count,
                           .result_kind = original->result_kind,
                           .access = ACC_PUBLIC | ACC_ABSTRACT,
                           .flags = METHOD_OVERRIDDEN,
                           .vtable_index = NO_VTABLE_INDEX},
                          original,
                          is_special};
    method_init_entries(&stand_in->method);
    class_cache_add(interface, key, LOW(stand_in));
    return &stand_in->method;
}

const StandIn *method_as_stand_in(const Method *method)
{
    const Class *c = method->owner;
    bool is_listed = LOW(method) - LOW(c->methods) < c->method_count * sizeof(Method);
    return class_is_interface(c) && !is_listed ? (const StandIn *)method : NULL;
}

Method *method_behind(Method *method)
{
    const StandIn *stand_in = method_as_stand_in(method);
    return stand_in ? stand_in->original : method;
}

Method *stand_in_only_target(const Method *method)
{
    const StandIn *stand_in = method_as_stand_in(method);
    return stand_in && (stand_in->is_special || stand_in->original->access & ACC_FINAL) ? stand_in->original : NULL;
}
