/* How the entries of native methods and downcalls, in libkiln-low.so, leave the running state and come back. */
#ifndef KILN_TRANSITION_H
#define KILN_TRANSITION_H
#include "vm/interp/low.h"
#include "vm/thread/safepoint.h"

/* What they need of libjvm.so and the C library. */
typedef struct {
    _Atomic uint32_t needs_fence; /* to start running again; see remote_fence_at_safepoints */
    void (*report_safe)(Thread *t);
    void (*become_running)(Thread *t);
    void (*monitor_enter)(Thread *t, Object *object);
    void (*monitor_exit)(Thread *t, Object *object);
    void (*throw_object)(Thread *t, Object *exception);
    int *(*errno_address)(void);
    RegisterEntry *(*jni_stub_for)(const Method *method);
    uint32_t downcall_offset; /* of NativeEntryPoint's field */
} NativeRuntime;
extern NativeRuntime native_runtime;
void native_runtime_init(void);

/* An entry must go on to another by a jump, or the stack walk would stop at its frame. The build checks that functions
 * named op_call_out_* have an indirect one. */
static inline RegisterEntry *hidden_from_gcc(RegisterEntry *entry)
{
    __asm__("" : "+r"(entry));
    return entry;
}

/* Java's convention preserves no register, so there are none to save: the collector scans the native stack from
 * `low_end` up. */
static inline __attribute__((always_inline)) void enter_native(Thread *t, void *low_end)
{
    if (UNLIKELY(!safepoint_try_safe(t, low_end)))
        native_runtime.report_safe(t);
}

static inline __attribute__((always_inline)) void leave_native(Thread *t)
{
    /* A fence would keep one call from overlapping the next, and so double the time of a short one. */
    bool needs_fence = atomic_load_explicit(&native_runtime.needs_fence, memory_order_acquire);
    atomic_store_explicit(&t->state, THREAD_RUNNING, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (UNLIKELY(needs_fence || atomic_load_explicit(&t->poll, memory_order_acquire) & POLL_SAFEPOINT))
        native_runtime.become_running(t);
}
#endif
