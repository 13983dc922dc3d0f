/* Java monitors: the locked bit in the object, an entry on the owner's lock stack, and queues found by hash. */
#ifndef KILN_MONITOR_H
#define KILN_MONITOR_H
#include "vm/thread/lock_token.h"

/* The uncontended cases, which never reach a safepoint. False means that the full function must do it. */
static inline bool monitor_try_enter(Thread *t, Object *object)
{
    JavaStack *stack = &t->stack;
    if (UNLIKELY(stack->locks_top == stack->locks_end))
        return false;
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    uintptr_t entry = (uintptr_t)object;
    if (status & STATUS_LOCKED) {
        entry |= LOCK_ENTRY_NESTED;
        if ((stack->locks_top[-1] | LOCK_ENTRY_NESTED) != entry)
            return false;
    } else if (!lock_credit_spend(t) ||
               !atomic_compare_exchange_strong_explicit(&object->status, &status, status | STATUS_LOCKED,
                                                        memory_order_acquire, memory_order_relaxed)) {
        return false;
    }
    *stack->locks_top++ = entry;
    return true;
}

static inline bool monitor_try_exit(Thread *t, Object *object)
{
    JavaStack *stack = &t->stack;
    if (stack->locks_top[-1] == (uintptr_t)object) {
        uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed) & ~STATUS_PARKED;
        if (!atomic_compare_exchange_strong_explicit(&object->status, &status, status & ~STATUS_LOCKED,
                                                     memory_order_release, memory_order_relaxed))
            return false;
    } else if (stack->locks_top[-1] != ((uintptr_t)object | LOCK_ENTRY_NESTED)) {
        return false;
    }
    stack->locks_top--;
    return true;
}

/* For whoever has cleared the locked bit and then seen the parked bit. Never reaches a safepoint. */
void monitor_wake_heirs(Thread *t, Object *object);

/* For compiled code that keeps a lock's entry to itself between calls. The byte is what unlocking is to leave in the
 * status's lock byte: it has the locked bit if the lock is nested. Neither reaches a safepoint. */
void monitor_push_entry(Thread *t, Object *object, uint32_t byte);
uint32_t monitor_pull_entry(Thread *t, Object *object);

/* Of an object that no other thread has seen. Never reaches a safepoint. */
void monitor_enter_unshared(Thread *t, Object *object);
void monitor_enter(Thread *t, Object *object); /* may block; never throws */
/* For a caller that Java code called directly. This and monitor_wait unmount a virtual thread instead of blocking its
 * carrier, so the rules of vm/continuation/continuation.h hold for their callers. */
Thread *monitor_enter_from_java(Thread *t, Object *object);
/* In any order of unlocking. These throw IllegalMonitorStateException unless the thread holds the lock. */
void monitor_exit(Thread *t, Object *object);
void monitor_wait(Thread *t, Object *object, int64_t millis); /* 0 is for ever; InterruptedException too */
void monitor_notify(Thread *t, Object *object, bool all);
bool monitor_is_held(const Thread *t, const Object *object);
bool stack_has_lock(const JavaStack *stack, const Object *object);
#endif
