/* Locks in compiled code. Where a critical section seldom calls, its lock's entry is *deferred*: it stays in variables,
 * and is on the thread's lock stack only during calls and exits. If the lock is known to be held already, that leaves
 * nothing to do. */
#ifndef KILN_LOWER_LOCKS_H
#define KILN_LOWER_LOCKS_H
#include "jit/lower/lowering.h"

typedef struct HeldLock {
    const Node *enter;
    struct HeldLock *outer;
    float call_frequency; /* of all the calls made while it is held */
    bool is_nested;       /* an outer one has the same object */
    bool is_deferred;     /* and then so are the inner ones */
    LirVar byte; /* if deferred: what unlocking leaves in the byte with the locked bit, which stays if it was nested */
} HeldLock;

static inline bool lock_is_deferred(const HeldLock *lock)
{
    return lock && lock->is_deferred;
}

/* As on the first edge from an earlier block. */
static inline HeldLock *locks_held_on_entry(const Lowering *l, const Block *block)
{
    VEC_EACH(predecessor, block->predecessors)
        if ((*predecessor)->id < block->id)
            return l->locks[(*predecessor)->last->id];
    return NULL;
}

/* pair_locks.c: fills in l->locks, with NULL throughout unless the graph's enters and exits pair up. */
void pair_locks(Lowering *l);

/* lower_locks.c */
void lower_locking(Lowering *l, Node *node); /* a monitor_enter or a monitor_exit */
/* Before a call, and after its poll. */
void push_deferred_locks(Lowering *l, const HeldLock *innermost);
void pull_deferred_locks(Lowering *l, const HeldLock *innermost);
#endif
