/* Subtype tests and method selection. The first probe of a class's cache is inline; a miss fills it. */
#ifndef KILN_DISPATCH_H
#define KILN_DISPATCH_H
#include "vm/link/class.h"

static inline ClassCacheEntry class_cache_probe(const Class *c, Low key)
{
    ClassCache cache;
    ClassCacheEntry entry;
    __atomic_load(&c->cache, &cache, __ATOMIC_ACQUIRE);
    __atomic_load(FROM_LOW(const ClassCacheEntry, cache.entries + (key & cache.byte_mask)), &entry, __ATOMIC_RELAXED);
    return entry;
}

/* The key's entry; if it has none, an entry whose key is 0. */
static inline __attribute__((always_inline)) ClassCacheEntry class_cache_find(const Class *c, Low key)
{
    ClassCache cache;
    ClassCacheEntry entry;
    __atomic_load(&c->cache, &cache, __ATOMIC_ACQUIRE);
    for (Low probe = key;; probe += sizeof entry) {
        __atomic_load(FROM_LOW(const ClassCacheEntry, cache.entries + (probe & cache.byte_mask)), &entry,
                      __ATOMIC_RELAXED);
        if (LIKELY(entry.key == key) || !entry.key)
            return entry;
    }
}

/* For a `super` that is NOT_IN_DISPLAY. Never reaches a safepoint. */
bool class_is_subtype_slow(Class *sub, Class *super);

static inline bool class_is_subtype(Class *sub, Class *super)
{
    if (super->display_index != NOT_IN_DISPLAY)
        return sub->display[super->display_index] == LOW(super);
    ClassCacheEntry entry = class_cache_probe(sub, LOW(super));
    return entry.key == LOW(super) ? entry.value : class_is_subtype_slow(sub, super);
}

/* The method that a virtual or interface call of `resolved` selects for this receiver (JVMS 5.4.6), or NULL if the
 * call would throw. Fills the cache for a method of an interface. Never reaches a safepoint. */
Method *method_select_quietly(Class *receiver, Method *resolved);
/* The same, with AbstractMethodError, IncompatibleClassChangeError or IllegalAccessError pending on NULL. */
Method *method_select(Thread *t, Class *receiver, Method *resolved);

/* JVMS 5.4.3.3: the maximally specific method of the class's superinterfaces that has code, if there is just one;
 * else any that is abstract, or NULL. With several that have code, `*conflict` becomes a second one. */
Method *class_maximally_specific_method(const Class *c, const Symbol *name, const Symbol *descriptor,
                                        Method **conflict);
void throw_conflicting_defaults(Thread *t, const Method *one, const Method *other);

/* Whether every receiver selects the method itself: private, final, a constructor, or in a final class. */
bool method_is_statically_bound(const Method *method);

/* The text of a ClassCastException, with HotSpot's account of modules and loaders. */
char *class_cast_message(Arena *arena, const Class *from, const Class *to);
#endif
