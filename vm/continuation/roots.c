/* A suspended stack is traced only once its Continuation object has been reached. By then other objects have moved, so
 * what its native frames may refer to is pinned from the start of the collection, which keeps nothing alive.
 *
 * A young collection looks only at the recent ones: those that have run, or had young objects, since the last. */
#include "vm/continuation/roots.h"

#include <stdlib.h>

#include "vm/base/arena.h"
#include "vm/continuation/stacks.h"
#include "vm/heap/collector.h"
#include "vm/interp/frame.h"
#include "vm/interp/stack_walk.h"

typedef struct {
    Continuation *continuation;
    uint32_t first_ambiguous, ambiguous_end;
} Candidate;

static Continuation *_Atomic recent;

static struct {
    VEC(Candidate) unreached;
    VEC(Ref) ambiguous, pinned;
    bool is_full;
} scan;

void continuation_note_run(Continuation *c)
{
    if (c->is_recent)
        return;
    c->is_recent = true;
    c->next_recent = atomic_exchange(&recent, c);
}

static void pin_for_now(Object *object)
{
    if (!scan.is_full && !object_is_young(object))
        return;
    VEC_PUSH(NULL, scan.ambiguous, ref_encode(object));
    if (!(object->status & STATUS_PINNED)) {
        object_pin(object);
        VEC_PUSH(NULL, scan.pinned, ref_encode(object));
    }
}

static void add_candidate(Continuation *c, WordScanner *scan_words)
{
    uint32_t first = scan.ambiguous.count;
    scan_words(stack_locate(&c->stack, c->sp), stack_locate(&c->stack, c->stack.native_base), pin_for_now);
    VEC_PUSH(NULL, scan.unreached, {c, first, scan.ambiguous.count});
}

void continuations_begin(bool full, WordScanner *scan_words)
{
    scan.is_full = full;
    for (Continuation *c = atomic_exchange(&recent, NULL); c; c = c->next_recent) {
        c->is_recent = false;
        if (!full && c->state != CONTINUATION_FREE)
            add_candidate(c, scan_words);
    }
    for (Continuation *c = NULL; full && (c = continuation_after(c));)
        add_candidate(c, scan_words);
}

static void trace_stack_root(Object **root, void *continuation)
{
    trace_root(root, NULL);
    if (object_is_young(*root))
        continuation_note_run(continuation);
}

static void trace_stack(const Candidate *candidate)
{
    Continuation *c = candidate->continuation;
    if (c->state == CONTINUATION_MOUNTED)
        continuation_note_run(c);
    for (uint32_t i = candidate->first_ambiguous; i < candidate->ambiguous_end; i++)
        trace_stack_root(&(Object *){ref_decode(scan.ambiguous.items[i])}, c);
    trace_stack_root(&c->object, c);
    trace_stack_root(&c->virtual_thread, c);
    trace_stack_root(&c->blocked_on, c);
    stack_visit_roots(&c->stack, trace_stack_root, c);
    if (scan.is_full)
        stack_visit_loaders(&c->stack, trace_root, NULL);
}

/* One that is in a monitor's queue can be resumed from there. */
static bool is_reached(const Continuation *c)
{
    return c->state == CONTINUATION_MOUNTED || c->blocked_on || trace_survivor(c->object);
}

bool continuations_trace_reached(void)
{
    uint32_t count = scan.unreached.count;
    scan.unreached.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Candidate candidate = scan.unreached.items[i];
        if (is_reached(candidate.continuation))
            trace_stack(&candidate);
        else
            scan.unreached.items[scan.unreached.count++] = candidate;
    }
    return scan.unreached.count < count;
}

void continuations_end(void)
{
    VEC_EACH(candidate, scan.unreached)
        stacks_give_back(candidate->continuation);
    VEC_EACH(pinned, scan.pinned)
        atomic_fetch_and_explicit(&ref_decode(*pinned)->status, ~STATUS_PINNED, memory_order_relaxed);
    free(scan.unreached.items);
    free(scan.ambiguous.items);
    free(scan.pinned.items);
    scan = (__typeof__(scan)){0};
}
