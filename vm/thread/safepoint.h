/* Stopping the world. A running thread may touch the heap and must poll; a safe thread does neither. */
#ifndef KILN_SAFEPOINT_H
#define KILN_SAFEPOINT_H
#include "vm/thread/thread.h"

/* Thread.state. A stopped thread is a safe one that wants to run. */
enum { THREAD_RUNNING, THREAD_SAFE, THREAD_STOPPED };

/* Runs `body` in the safe state. Objects that the callers hold stay alive and in place, but `body` must not touch
 * them. Waits for any safepoint to end before it returns. */
void safepoint_run_safe(Thread *t, void (*body)(void *argument), void *argument);

/* The two transitions, each in two halves: the second must follow if the first returns false. The collector scans the
 * native stack from `context` up. */
static inline bool safepoint_try_safe(Thread *t, struct SafeContext *context)
{
    t->safe_context = context;
    atomic_store_explicit(&t->state, THREAD_SAFE, memory_order_release);
    /* With no fence this can miss a request. The stopping thread looks again soon. */
    return !(atomic_load_explicit(&t->poll, memory_order_relaxed) & POLL_SAFEPOINT);
}
void safepoint_report_safe(Thread *t);

static inline bool safepoint_try_running(Thread *t)
{
    atomic_store(&t->state, THREAD_RUNNING);
    return !(atomic_load(&t->poll) & POLL_SAFEPOINT);
}
void safepoint_await_running(Thread *t);

/* For native code that calls back into the VM (JNI functions), in the safe state. Leaving restores what the collector
 * scans to what it was on entry. */
typedef struct {
    struct SafeContext *outer;
} VmEntry;

static inline VmEntry safepoint_enter_vm(Thread *t)
{
    if (UNLIKELY(!safepoint_try_running(t)))
        safepoint_await_running(t);
    return (VmEntry){t->safe_context};
}

/* Takes a zeroed entry for a thread that has just attached. */
static inline void safepoint_leave_vm(Thread *t, VmEntry entry)
{
    if (UNLIKELY(!safepoint_try_safe(t, entry.outer)))
        safepoint_report_safe(t);
}

/* Blocks while a safepoint is wanted. */
void safepoint_poll(Thread *t);

/* Runs `operation` on this thread while all others are safe. Does not nest. The name is for the event log. */
void safepoint_stop_world_as(Thread *t, const char *name, void (*operation)(Thread *t, void *argument), void *argument);
#define safepoint_stop_world(t, operation, ...) safepoint_stop_world_as(t, #operation, operation, __VA_ARGS__)
/* For the VM's exit: returns once all others are safe, and they never run again. A second caller blocks. The caller
 * keeps the thread list's lock, so it must not allocate, attach or detach afterwards. */
void safepoint_stop_world_for_good(Thread *t);
#endif
