/* The threads that are waiting for monitors. Only monitor.c needs this, and nothing here yields. */
#ifndef KILN_MONITOR_QUEUES_H
#define KILN_MONITOR_QUEUES_H
#include <sys/queue.h>

#include "vm/thread/thread.h"

typedef enum { AWAITING_NOTIFY, AWAITING_UNLOCK, WOKEN } WaiterState;

/* Its owner keeps both objects in place. */
typedef struct Waiter {
    Object *object;
    Object *virtual_thread; /* if it unmounts */
    Thread *thread;         /* if it does not */
    _Atomic WaiterState state;
    bool others_are_queued; /* as of being woken */
    TAILQ_ENTRY(Waiter) link;
} Waiter;

/* These two may reach a safepoint. The first sets the locked bit and `extra_bits`, or gives up. */
bool monitor_spin_to_acquire(Thread *t, Object *object, uint32_t extra_bits);
void waiter_enqueue_if_locked(Thread *t, Waiter *waiter);

/* By the holder of the lock. */
void waiter_join_wait_set(Waiter *waiter);
void waiters_notify(Object *object, bool all);

bool waiter_leave_wait_set(Waiter *waiter); /* false if a notification has taken it out first */

/* As monitor_wake_heirs, but if one is an unmounted virtual thread, the caller is to unblock it. */
Object *waiters_choose_heirs(Object *object);
#endif
