/* Where the roots are. */
#include <pthread.h>

#include "vm/continuation/roots.h"
#include "vm/heap/collector.h"
#include "vm/heap/observers.h"
#include "vm/interp/stack_walk.h"
#include "vm/link/dynamic_sites.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/thread/thread.h"

static pthread_mutex_t static_roots_lock = PTHREAD_MUTEX_INITIALIZER;
static VEC(Object **) static_roots;
static VEC(Object *) ambiguous;

void heap_add_root(Object **root)
{
    pthread_mutex_lock(&static_roots_lock);
    VEC_PUSH(NULL, static_roots, root);
    pthread_mutex_unlock(&static_roots_lock);
}

static void consider(const void *address, void (*found)(Object *object))
{
    Object *object = space_object_containing(address);
    if (object)
        found(object);
}

/* Only full pointers lead into an object. Were halves to count too, the low half of some native address would now and
 * then keep a large dead array, and all that it holds. */
static void consider_compressed(Ref ref, void (*found)(Object *object))
{
    Object *object = space_object_containing(ref_decode(ref));
    if (object && object == ref_decode(ref))
        found(object);
}

__attribute__((no_sanitize("address", "thread"))) void heap_scan_ambiguous(const void *from, const void *to,
                                                                           void (*found)(Object *object))
{
    for (const uintptr_t *word = (const uintptr_t *)ALIGN_UP((uintptr_t)from, 8); word + 1 <= (const uintptr_t *)to;
         word++) {
        uintptr_t bits = *word;
        consider((const void *)bits, found);
        consider_compressed((Ref)bits, found);
        consider_compressed((Ref)(bits >> 32), found);
    }
}

static void add_ambiguous(Object *object)
{
    VEC_PUSH(NULL, ambiguous, object);
}

static void scan_range(const void *from, const void *to, UNUSED void *unused)
{
    heap_scan_ambiguous(from, to, add_ambiguous);
}

void roots_find_ambiguous(const Collection *collection)
{
    continuations_begin(collection_is_full(collection), heap_scan_ambiguous);
    ambiguous.count = 0;
    if (collection->first_cleared_line)
        return;
    for (Thread *t = thread_list(); t; t = t->next)
        thread_visit_ambiguous(t, scan_range, NULL);
    if (runtime_hooks.visit_ambiguous)
        runtime_hooks.visit_ambiguous(scan_range, NULL);
}

void roots_pin_ambiguous(void)
{
    VEC_EACH(object, ambiguous)
        trace_pin(*object);
}

void roots_visit_of_process(RootVisitor *visit, void *context)
{
    for (Thread *t = thread_list(); t; t = t->next)
        thread_visit_roots(t, visit, context);
    pthread_mutex_lock(&static_roots_lock);
    VEC_EACH(root, static_roots)
        visit(*root, context);
    pthread_mutex_unlock(&static_roots_lock);
    if (runtime_hooks.visit_roots)
        runtime_hooks.visit_roots(visit, context);
}

void roots_visit_strong(RootVisitor *visit, void *context, bool is_unloading)
{
    roots_visit_of_process(visit, context);
    for (Thread *t = thread_list(); t && is_unloading; t = t->next)
        stack_visit_loaders(&t->stack, visit, context);
    loader_visit_roots(visit, context, !is_unloading);
    references_visit_pending(visit, context);
    if (is_unloading && jit_hooks.visit_running_roots)
        jit_hooks.visit_running_roots(visit, context);
    else if (jit_hooks.visit_roots)
        jit_hooks.visit_roots(visit, context);
}

void roots_visit_weak(RootVisitor *visit, void *context, bool young_only)
{
    string_visit_interned(visit, context, young_only);
    sites_visit_weak(visit, context);
    if (runtime_hooks.visit_weak_roots)
        runtime_hooks.visit_weak_roots(visit, context);
}
