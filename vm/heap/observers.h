/* What profilers and heap dumps need of the heap. Each observer is set before any Java code runs, or stays NULL. */
#ifndef KILN_HEAP_OBSERVERS_H
#define KILN_HEAP_OBSERVERS_H
#include "vm/base/base.h"

/* Sees every object that did not come from the fast path of Java code. It must reach no safepoint. */
extern void (*heap_allocation_observer)(Thread *t, const Class *allocated);
/* Is called before an OutOfMemoryError for the heap is thrown, and may stop the world. */
extern void (*heap_exhaustion_observer)(Thread *t, const char *message);
/* Calls that, heeds -XX:+ExitOnOutOfMemoryError, and throws the error. Metadata counts as heap here, as on HotSpot. */
void heap_report_exhaustion(Thread *t, const char *message);

static inline void heap_note_allocation(Thread *t, const Class *allocated)
{
    if (UNLIKELY(heap_allocation_observer != NULL))
        heap_allocation_observer(t, allocated);
}

/* Sends the thread off the fast path once it has allocated this much more. */
void heap_limit_buffer(Thread *t, size_t size_bytes);

/* Reports each object that the words of a native stack may refer to. The world is stopped. */
typedef void ObjectFinder(Object *object, void *context);
void heap_scan_ambiguous(const void *from, const void *to, ObjectFinder *found, void *context);
#endif
