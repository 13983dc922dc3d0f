/* Soft, weak, final and phantom references. Tracing lists them instead of following their referents; when nothing more
 * is strongly reachable, they are settled from the strongest kind to the weakest. */
#include "vm/events/events.h"
#include "vm/heap/collector.h"
#include "vm/link/known.h"
#include "vm/thread/mutex.h"

/* HotSpot's rule: an unused soft referent stays this long for each free megabyte. */
enum { SOFT_MILLIS_PER_FREE_MB = 1000 };

static VEC(Object *) discovered[REFERENCE_PHANTOM + 1];
static int64_t oldest_soft_timestamp; /* that is still kept */
static size_t used_lines_after_full;
static bool is_full;

static Object *pending;
static VmMutex pending_lock = VM_MUTEX_INITIALIZER;

/* SoftReference.clock, which get() copies into a reference's timestamp. */
static int64_t *soft_clock(void)
{
    static const Field *clock;
    if (!clock)
        clock = class_declared_field(known.SoftReference, SYM("clock"), NULL);
    return &OBJECT_FIELD(int64_t, known.SoftReference->mirror, clock->offset);
}

void references_begin(const Collection *collection)
{
    is_full = collection_is_full(collection);
    if (collection->effort == COLLECT_FULL) {
        int64_t free_mb = (int64_t)((space_capacity_lines() - used_lines_after_full) * LINE_BYTES >> 20);
        oldest_soft_timestamp = *soft_clock() - free_mb * SOFT_MILLIS_PER_FREE_MB;
    } else {
        oldest_soft_timestamp = is_full ? INT64_MAX : INT64_MIN;
    }
}

static Ref *referent_field(Object *reference)
{
    return &OBJECT_FIELD(Ref, reference, offsets.Reference_referent);
}

bool references_discover(Object *reference)
{
    ReferenceType type = object_class(reference)->reference_type;
    if (!(space.lines[line_of(ref_decode(*referent_field(reference)))] & LINE_CONDEMNED))
        return false;
    if (type == REFERENCE_SOFT &&
        OBJECT_FIELD(int64_t, reference, offsets.SoftReference_timestamp) >= oldest_soft_timestamp)
        return false;
    if (type == REFERENCE_FINAL && object_get_ref(reference, offsets.Reference_next))
        return false; /* waits for its finalizer to run */
    VEC_PUSH(NULL, discovered[type], reference);
    return true;
}

/* Nothing is traced until the list is done, so objects that die together are finalized together. */
static void settle(ReferenceType type)
{
    VEC_EACH(entry, discovered[type]) {
        Object *reference = *entry;
        Ref *field = referent_field(reference);
        Object *referent = trace_survivor(ref_decode(*field));
        if (referent) {
            ref_store(field, referent);
            continue;
        }
        if (type == REFERENCE_FINAL) {
            object_set_ref(reference, offsets.Reference_next, reference);
            trace_field(field);
        } else {
            *field = 0;
        }
        object_set_ref(reference, offsets.Reference_discovered, pending);
        pending = reference;
    }
    discovered[type].count = 0;
}

void references_process(void)
{
    /* What finalization revives may hold more references. */
    for (bool revived = true; revived;) {
        settle(REFERENCE_SOFT);
        settle(REFERENCE_WEAK);
        revived = discovered[REFERENCE_FINAL].count != 0;
        settle(REFERENCE_FINAL);
        trace_drain();
    }
    settle(REFERENCE_PHANTOM);
}

void references_end(void)
{
    *soft_clock() = events_uptime_nanos() / 1000000;
    if (is_full)
        used_lines_after_full = space_capacity_lines() - space_free_lines();
}

void references_visit_pending(RootVisitor *visit, void *context)
{
    visit(&pending, context);
}

void references_notify(Thread *t)
{
    if (!heap_has_pending_references())
        return;
    vm_mutex_lock(t, &pending_lock);
    vm_mutex_notify_all(&pending_lock);
    vm_mutex_unlock(&pending_lock);
}

Object *heap_take_pending_references(void)
{
    return __atomic_exchange_n(&pending, NULL, __ATOMIC_ACQ_REL);
}

bool heap_has_pending_references(void)
{
    return __atomic_load_n(&pending, __ATOMIC_ACQUIRE) != NULL;
}

void heap_await_pending_references(Thread *t)
{
    vm_mutex_lock(t, &pending_lock);
    while (!heap_has_pending_references())
        vm_mutex_wait(t, &pending_lock);
    vm_mutex_unlock(&pending_lock);
}
