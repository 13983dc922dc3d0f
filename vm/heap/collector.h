/* What the parts of the collector offer one another (docs/collector.md). Unless noted, the world is stopped. */
#ifndef KILN_COLLECTOR_H
#define KILN_COLLECTOR_H
#include "vm/heap/heap.h"
#include "vm/heap/space.h"

/* In the order in which they are tried when memory is short. Each does all that the one before it does. */
typedef enum {
    COLLECT_YOUNG,
    COLLECT_FULL,
    COLLECT_TIGHT,  /* clears all soft references, and evacuates even slightly fragmented blocks */
    COLLECT_WINDOW, /* evacuates one run of `wanted_lines`, large objects too */
} Effort;

typedef struct {
    Effort effort;
    const char *cause;
    size_t wanted_lines;
    /* Only for vm/heap/image.h: no native stack is scanned, and all that can move leaves the lines from here on. */
    size_t first_cleared_line;
} Collection;

static inline bool collection_is_full(const Collection *collection)
{
    return collection->effort != COLLECT_YOUNG;
}

/* allocate.c */
bool allocator_refill(Thread *t, size_t size_bytes); /* gives the thread a buffer with that much room, if it may */
bool allocator_refill_with_annex(Thread *t, size_t size_bytes);
void allocator_retire_buffers(void);
void allocator_keep_pinned_buffer(void); /* in a full collection */
void allocator_drop_pinned_buffer(void); /* the next full collection frees its unused lines */

/* collect.c; these stop the world themselves. */
bool collector_make_room(Thread *t, size_t size_bytes); /* false if the heap is exhausted */
void collector_run(Thread *t, Collection collection);

/* roots.c */
void roots_find_ambiguous(const Collection *collection); /* before any line is condemned */
void roots_pin_ambiguous(void);                          /* before any object moves */
/* When `is_unloading`, a class loader is a root only if it has a frame on some stack. */
void roots_visit_strong(RootVisitor *visit, void *context, bool is_unloading);
/* Those of them that belong to this process: the threads, C variables and JNI handles. */
void roots_visit_of_process(RootVisitor *visit, void *context);
void roots_visit_weak(RootVisitor *visit, void *context, bool young_only);

/* cards.c */
void cards_take_dirty(void); /* before any object moves */
void cards_trace(void);

/* trace.c. What these keep alive is scanned by the next trace_drain. */
void trace_begin(const Collection *collection);
void trace_pin(Object *object);
void trace_root(Object **root, void *unused);
void trace_field(Ref *field);
void trace_fields_between(Object *object, char *from, char *to);
void trace_drain(void);
Object *trace_survivor(Object *object); /* its present address, or NULL if it has not been reached */
void trace_end(void);

/* references.c */
void references_begin(const Collection *collection);
bool references_discover(Object *reference); /* false if its referent is to be traced like any field */
void references_process(void);
void references_end(void); /* after the sweep */
void references_visit_pending(RootVisitor *visit, void *context);
void references_notify(Thread *t); /* once the world runs again */

/* defragment.c, for full collections */
void defragment_init(void);
void defragment_choose(const Collection *collection);
void defragment_count_kept(const Object *object, size_t size_bytes);
void defragment_measure(void); /* before the sweep */

/* sizing.c; the allocator calls these with just its lock. */
size_t sizing_capacity_bytes(void);
void sizing_init(void);
size_t sizing_reserve_lines(void);
size_t sizing_allocatable_lines(void);
bool sizing_admit_eden(size_t lines);
void sizing_count_eden(size_t lines);
size_t sizing_eden_lines(void);
size_t sizing_eden_budget_lines(void);
size_t sizing_survivor_lines(void);
size_t sizing_target_lines(void);
bool sizing_wants_full(void);
void sizing_adapt(bool full, int64_t cpu_nanos);

/* verify.c */
void verify_heap(const char *moment);
#endif
