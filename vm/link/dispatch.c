#include "vm/link/dispatch.h"

#include <string.h>

#include "vm/base/metadata.h"
#include "vm/base/snapshotted.h"
#include "vm/link/internal.h"
#include "vm/link/row_index.h"
#include "vm/link/stand_in.h"

enum {
    FIRST_CACHE_CAPACITY = 8,
    /* A cache doubles to avoid a collision until it has this many entries for each one in use. */
    MOST_ENTRIES_PER_KEY = 8,
};

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

/* A class keeps its supertypes alive, so the only entries that can outlive their keys are those that say "is not a
 * subtype". These are the ones whose key may be unloaded. */
typedef struct {
    Class *sub;
    const Class *super;
} Denial;
static VEC(Denial) denials;

void class_cache_init(Class *c)
{
    /* First set while the VM has one thread. */
    static SNAPSHOTTED const ClassCacheEntry *shared_empty_entry;
    if (!shared_empty_entry)
        shared_empty_entry = METADATA_NEW(ClassCacheEntry, 1);
    c->cache = (ClassCache){LOW(shared_empty_entry), 0};
}

static void cache_store(ClassCache cache, ClassCacheEntry entry)
{
    ClassCacheEntry *entries = FROM_LOW(ClassCacheEntry, cache.entries);
    Low probe = entry.key;
    while (entries[(probe & cache.byte_mask) / sizeof entry].key)
        probe += sizeof entry;
    __atomic_store(&entries[(probe & cache.byte_mask) / sizeof entry], &entry, __ATOMIC_RELEASE);
}

static uint32_t cache_capacity(ClassCache cache)
{
    return cache.byte_mask / sizeof(ClassCacheEntry) + 1;
}

static void cache_double(Class *c)
{
    uint32_t old_capacity = cache_capacity(c->cache);
    uint32_t capacity = old_capacity == 1 ? FIRST_CACHE_CAPACITY : old_capacity * 2;
    ClassCache grown = {LOW(CLASS_NEW(c, ClassCacheEntry, capacity)), (capacity - 1) * sizeof(ClassCacheEntry)};
    const ClassCacheEntry *old = FROM_LOW(ClassCacheEntry, c->cache.entries);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            cache_store(grown, old[i]);
    __atomic_store(&c->cache, &grown, __ATOMIC_RELEASE);
}

void class_cache_add(Class *c, Low key, Low value)
{
    pthread_mutex_lock(&cache_lock);
    if (!class_cache_find(c, key).key) {
        uint32_t count = ++c->cache_count;
        while (cache_capacity(c->cache) < 2 * count ||
               (class_cache_probe(c, key).key && cache_capacity(c->cache) < MOST_ENTRIES_PER_KEY * count))
            cache_double(c);
        cache_store(c->cache, (ClassCacheEntry){key, value});
        if (!value && FROM_LOW(Class, key)->flags & CLASS_UNLOADABLE)
            VEC_PUSH(NULL, denials, (Denial){c, FROM_LOW(Class, key)});
    }
    pthread_mutex_unlock(&cache_lock);
}

/* A cache is emptied, not mended: a miss fills it again. */
void class_caches_forget_unloaded(void)
{
    row_indexes_forget();
    VEC_EACH(denial, denials) {
        Class *sub = denial->sub;
        if (class_is_unloaded(denial->super) && sub->cache_count > 0) {
            memset(FROM_LOW(void, sub->cache.entries), 0, cache_capacity(sub->cache) * sizeof(ClassCacheEntry));
            sub->cache_count = 0;
        }
    }
    uint32_t kept = 0;
    VEC_EACH(denial, denials)
        if (!class_is_unloaded(denial->sub) && denial->sub->cache_count > 0)
            denials.items[kept++] = *denial;
    denials.count = kept;
}

static bool work_out_subtype(Class *sub, Class *super)
{
    if (class_is_interface(super))
        return class_has_interface(sub, super);
    if (class_is_array(super))
        return class_is_array(sub) && class_is_subtype(sub->component, super->component);
    while (sub && sub != super)
        sub = sub->super;
    return sub != NULL;
}

bool class_is_subtype_slow(Class *sub, Class *super)
{
    ClassCacheEntry entry = class_cache_find(sub, LOW(super));
    if (entry.key)
        return entry.value;
    bool is_subtype = sub == super || work_out_subtype(sub, super);
    class_cache_add(sub, LOW(super), is_subtype);
    return is_subtype;
}

Method *class_inheritable_method(const Class *c, const Symbol *name, const Symbol *descriptor)
{
    Method *method = class_declared_method(c, name, descriptor);
    return method && !(method->access & (ACC_PRIVATE | ACC_STATIC)) ? method : NULL;
}

Method *class_find_implementation(const Class *c, const Method *method)
{
    Method *found = NULL;
    for (; c && !found; c = c->super)
        found = class_inheritable_method(c, method->name, method->descriptor);
    return found;
}

/* JVMS 5.4.6 for a method of an interface, before any check of the result. */
static Method *select_for_interface(const Class *receiver, const Method *resolved, Method **conflict)
{
    *conflict = NULL;
    Method *selected = class_find_implementation(receiver, resolved);
    return selected ? selected
                    : class_maximally_specific_method(receiver, resolved->name, resolved->descriptor, conflict);
}

Method *method_select_quietly(Class *receiver, Method *resolved)
{
    if (resolved->vtable_index != NO_VTABLE_INDEX) {
        Method *selected = FROM_LOW(Method, receiver->vtable[resolved->vtable_index]);
        return selected->access & ACC_ABSTRACT ? NULL : selected;
    }
    if (!class_is_interface(resolved->owner))
        return resolved;
    ClassCacheEntry entry = class_cache_find(receiver, LOW(resolved));
    if (entry.key)
        return FROM_LOW(Method, entry.value);
    if (receiver != resolved->owner && !class_has_interface(receiver, resolved->owner))
        return NULL;
    Method *selected = resolved->access & (ACC_PRIVATE | ACC_STATIC) ? resolved : stand_in_only_target(resolved);
    if (!selected) {
        Method *conflict;
        selected = select_for_interface(receiver, resolved, &conflict);
        if (!selected || conflict || (selected->access & (ACC_PUBLIC | ACC_ABSTRACT)) != ACC_PUBLIC)
            return NULL;
    }
    class_cache_add(receiver, LOW(resolved), LOW(selected));
    return selected;
}

void throw_conflicting_defaults(Thread *t, const Method *one, const Method *other)
{
    THROW_INCOMPATIBLE(t, "Conflicting default methods: %s.%s %s.%s", one->owner->name->text, one->name->text,
                       other->owner->name->text, other->name->text);
}

static void throw_abstract_method(Thread *t, const Class *receiver, const Method *resolved, const Method *selected)
{
    SCOPED_ARENA(arena);
    const char *selection = "";
    if (selected && selected != resolved)
        selection = arena_printf(&arena, " Selected method is 'abstract %s'.", method_external_name(&arena, selected));
    throw_new(
        t, JAVA_LANG("AbstractMethodError"),
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
        class_external_name(&arena, receiver), resolved->access & ACC_ABSTRACT ? "abstract " : "",
        descriptor_source_method(&arena, NULL, resolved->name->text, resolved->descriptor->text),
        class_kind_name(resolved->owner), class_external_name(&arena, resolved->owner), selection);
}

Method *method_select(Thread *t, Class *receiver, Method *resolved)
{
    Method *selected = method_select_quietly(receiver, resolved), *conflict = NULL;
    if (LIKELY(selected))
        return selected;

    SCOPED_ARENA(arena);
    if (!class_is_subtype(receiver, resolved->owner)) {
        const char *name = class_external_name(&arena, receiver),
                   *wanted = class_external_name(&arena, resolved->owner);
        const StandIn *stand_in = method_as_stand_in(resolved);
        if (stand_in && stand_in->is_special)
            THROW_ILLEGAL_ACCESS(t, "Receiver class %s must be the current class or a subtype of interface %s", name,
                                 wanted);
        else
            THROW_INCOMPATIBLE(t, "Class %s does not implement the requested interface %s", name, wanted);
        return NULL;
    }
    bool in_interface = class_is_interface(resolved->owner);
    selected = in_interface ? select_for_interface(receiver, resolved, &conflict)
                            : FROM_LOW(Method, receiver->vtable[resolved->vtable_index]);
    if (conflict)
        throw_conflicting_defaults(t, selected, conflict);
    else if (in_interface && selected && !(selected->access & ACC_PUBLIC))
        THROW_ILLEGAL_ACCESS(t, "'%s'",
                             descriptor_source_method(&arena, class_external_name(&arena, receiver),
                                                      selected->name->text, selected->descriptor->text));
    else
        throw_abstract_method(t, receiver, method_behind(resolved), selected);
    return NULL;
}

bool method_is_statically_bound(const Method *method)
{
    return method->access & (ACC_PRIVATE | ACC_FINAL | ACC_STATIC) || method->name->text[0] == '<' ||
           method->owner->access & ACC_FINAL;
}
