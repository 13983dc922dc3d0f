/* The stopping thread arms a poll and then reads that thread's state; a thread that starts running writes its state
 * and then reads its poll. Both pairs are sequentially consistent, so at least one side sees the other. */
#include "vm/thread/safepoint.h"

#include "vm/events/events.h"
#include "vm/thread/futex.h"
#include "vm/thread/remote_fence.h"

enum { SPINS_BEFORE_SLEEP = 200, RECHECK_NANOS = 200000 };

typedef struct SafeContext SafeContext;

static bool safepoint_wanted(Thread *t)
{
    return atomic_load(&t->poll) & POLL_SAFEPOINT;
}

void safepoint_report_safe(Thread *t)
{
    futex_wake_all(&t->state);
}

/* True if resume_others has made the thread running; false if the safepoint was over already. */
static bool wait_until_resumed(Thread *t)
{
    atomic_store(&t->state, THREAD_STOPPED);
    futex_wake_all(&t->state);
    if (!safepoint_wanted(t))
        return false;
    while (atomic_load(&t->state) == THREAD_STOPPED)
        futex_wait(&t->state, THREAD_STOPPED, NO_DEADLINE);
    return true;
}

void safepoint_await_running(Thread *t)
{
    while (!wait_until_resumed(t) && !safepoint_try_running(t)) {
    }
}

/* An address below everything in the caller's frame, wherever the CPU's convention puts saved registers. */
static __attribute__((noinline)) SafeContext *below_caller(void)
{
    SafeContext *address = __builtin_frame_address(0);
    __asm__ volatile("" : "+r"(address));
    return address;
}

/* Spills every callee-saved register into the enclosing function's frame, which must stay live while it is scanned. */
#define CAPTURE_CONTEXT() (__builtin_unwind_init(), below_caller())

__attribute__((noinline)) void safepoint_run_safe(Thread *t, void (*body)(void *argument), void *argument)
{
    SafeContext *outer = t->safe_context;
    safepoint_leave_vm(t, (VmEntry){CAPTURE_CONTEXT()});
    body(argument);
    safepoint_enter_vm(t);
    t->safe_context = outer;
}

static void do_nothing(UNUSED void *argument) {}

void safepoint_poll(Thread *t)
{
    if (safepoint_wanted(t))
        safepoint_run_safe(t, do_nothing, NULL);
}

static void stop_others(Thread *t)
{
    thread_list_lock(t);
    for (Thread *other = thread_list(); other; other = other->next)
        if (other != t)
            atomic_fetch_or(&other->poll, POLL_SAFEPOINT);
    remote_fence_for_safepoint();
    for (Thread *other = thread_list(); other; other = other->next) {
        for (uint32_t tries = 0; other != t && atomic_load(&other->state) == THREAD_RUNNING; tries++) {
            if (tries < SPINS_BEFORE_SLEEP)
                spin_pause();
            else
                futex_wait(&other->state, THREAD_RUNNING, deadline_after(RECHECK_NANOS, 1));
        }
    }
}

/* Stopped threads are made running here, not when they wake, so that back-to-back safepoints cannot starve them. */
static void resume_others(void)
{
    for (Thread *other = thread_list(); other; other = other->next) {
        atomic_fetch_and(&other->poll, ~POLL_SAFEPOINT);
        uint32_t expected = THREAD_STOPPED;
        if (atomic_compare_exchange_strong(&other->state, &expected, THREAD_RUNNING))
            futex_wake_all(&other->state);
    }
    thread_list_unlock();
}

__attribute__((noinline)) void safepoint_stop_world_as(Thread *t, const char *name,
                                                       void (*operation)(Thread *t, void *argument), void *argument)
{
    int64_t requested = EVENT_WANTED(safepoint) ? monotonic_nanos() : 0;
    stop_others(t);
    int64_t reached = EVENT_WANTED(safepoint) ? monotonic_nanos() : 0;
    SafeContext *outer = t->safe_context;
    t->safe_context = CAPTURE_CONTEXT();
    operation(t, argument);
    t->safe_context = outer;
    EMIT(safepoint, name, reached - requested, monotonic_nanos() - requested);
    resume_others();
}

void safepoint_stop_world_for_good(Thread *t)
{
    stop_others(t);
}
