/* A suspended stack is traced only once its Continuation object has been reached. By then other objects have moved, so
 * what its native frames may refer to is pinned from the start of the collection, which keeps nothing alive.
 *
 * A young collection looks only at the recent ones: those that have run, or had young objects, since the last. */
#include "vm/continuation/roots.h"

#include <stdlib.h>

#include "vm/base/arena.h"
#include "vm/continuation/stacks.h"
#include "vm/heap/collector.h"
#include "vm/heap/observers.h"
#include "vm/interp/frame.h"
#include "vm/interp/stack_walk.h"

enum { CANDIDATES_PER_TASK = 64 };

typedef struct {
    Continuation *continuation; /* NULL once it is traced */
    uint32_t finder;            /* the worker that has scanned its native frames */
    uint32_t first_ambiguous, ambiguous_end;
} Candidate;

typedef struct OWN_CACHE_LINES {
    VEC(Ref) ambiguous, pinned;
} Findings;

static Continuation *_Atomic recent;

static VEC(Candidate) unreached;
static Findings findings[MOST_WORKERS];
static bool is_full;

void continuation_note_run(Continuation *c)
{
    if (c->is_recent)
        return;
    c->is_recent = true;
    c->next_recent = atomic_exchange(&recent, c);
}

static void pin_for_now(Object *object, void *context)
{
    Findings *found = context;
    if (!is_full && !object_is_young(object))
        return;
    VEC_PUSH(NULL, found->ambiguous, ref_encode(object));
    if (!(object->status & STATUS_PINNED) &&
        !(atomic_fetch_or_explicit(&object->status, STATUS_PINNED, memory_order_relaxed) & STATUS_PINNED))
        VEC_PUSH(NULL, found->pinned, ref_encode(object));
}

static void scan_native_frames(uint32_t worker, uintptr_t from, uintptr_t to)
{
    for (Candidate *candidate = &unreached.items[from]; candidate < &unreached.items[to]; candidate++) {
        const Continuation *c = candidate->continuation;
        candidate->finder = worker;
        candidate->first_ambiguous = findings[worker].ambiguous.count;
        heap_scan_ambiguous(stack_locate(&c->stack, c->sp), stack_locate(&c->stack, c->stack.native_base), pin_for_now,
                            &findings[worker]);
        candidate->ambiguous_end = findings[worker].ambiguous.count;
    }
}

void continuations_begin(bool full)
{
    is_full = full;
    for (Continuation *c = atomic_exchange(&recent, NULL); c; c = c->next_recent) {
        c->is_recent = false;
        if (!full && c->state != CONTINUATION_FREE)
            VEC_PUSH(NULL, unreached, {.continuation = c});
    }
    for (Continuation *c = NULL; full && (c = continuation_after(c));)
        VEC_PUSH(NULL, unreached, {.continuation = c});
    gang_run(scan_native_frames, 0, unreached.count, CANDIDATES_PER_TASK);
}

typedef struct {
    Tracer *tracer;
    Continuation *continuation;
} StackTrace;

static void trace_stack_root(Object **root, void *context)
{
    const StackTrace *trace = context;
    trace_root(root, trace->tracer);
    if (!is_full && object_is_young(*root))
        continuation_note_run(trace->continuation);
}

static void trace_stack(Tracer *tracer, const Candidate *candidate)
{
    Continuation *c = candidate->continuation;
    StackTrace trace = {tracer, c};
    if (c->state == CONTINUATION_MOUNTED)
        continuation_note_run(c);
    for (uint32_t i = candidate->first_ambiguous; i < candidate->ambiguous_end; i++)
        trace_stack_root(&(Object *){ref_decode(findings[candidate->finder].ambiguous.items[i])}, &trace);
    trace_stack_root(&c->object, &trace);
    trace_stack_root(&c->virtual_thread, &trace);
    trace_stack_root(&c->blocked_on, &trace);
    stack_visit_roots(&c->stack, trace_stack_root, &trace);
    if (is_full)
        stack_visit_loaders(&c->stack, trace_root, tracer);
}

/* One that is in a monitor's queue can be resumed from there. */
static bool is_reached(const Continuation *c)
{
    return c->state == CONTINUATION_MOUNTED || c->blocked_on || trace_survivor(c->object);
}

static void trace_reached(uint32_t worker, uintptr_t from, uintptr_t to)
{
    for (Candidate *candidate = &unreached.items[from]; candidate < &unreached.items[to]; candidate++) {
        if (is_reached(candidate->continuation)) {
            trace_stack(tracer_of(worker), candidate);
            trace_drain(tracer_of(worker));
            candidate->continuation = NULL;
        }
    }
}

bool continuations_trace_reached(void)
{
    uint32_t count = unreached.count;
    gang_run(trace_reached, 0, count, CANDIDATES_PER_TASK);
    unreached.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (unreached.items[i].continuation)
            unreached.items[unreached.count++] = unreached.items[i];
    return unreached.count < count;
}

void continuations_end(void)
{
    VEC_EACH(candidate, unreached)
        stacks_give_back(candidate->continuation);
    free(unreached.items);
    unreached = (__typeof__(unreached)){0};
    for (Findings *found = findings; found < findings + gang_size(); found++) {
        VEC_EACH(pinned, found->pinned)
            atomic_fetch_and_explicit(&ref_decode(*pinned)->status, ~STATUS_PINNED, memory_order_relaxed);
        free(found->ambiguous.items);
        free(found->pinned.items);
        *found = (Findings){0};
    }
}
