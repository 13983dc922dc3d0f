/* How the entries of native methods and downcalls, in libkiln-low.so, leave the running state and come back. */
#ifndef KILN_TRANSITION_H
#define KILN_TRANSITION_H
#include "vm/thread/safepoint.h"

/* What they need of libjvm.so and the C library; none of it on a plain call. */
typedef struct {
    void (*report_safe)(Thread *t);
    void (*await_running)(Thread *t);
    void (*monitor_enter)(Thread *t, Object *object);
    void (*monitor_exit)(Thread *t, Object *object);
    void (*throw_object)(Thread *t, Object *exception);
    int *(*errno_address)(void);
    uint32_t downcall_offset; /* of NativeEntryPoint's field */
} NativeRuntime;
extern NativeRuntime native_runtime;

/* Java's convention preserves no register, so there are none to save: the collector scans the native stack from
 * `low_end` up. Returns what leave_native takes. */
static inline __attribute__((always_inline)) struct SafeContext *enter_native(Thread *t, void *low_end)
{
    struct SafeContext *outer = t->safe_context;
    if (UNLIKELY(!safepoint_try_safe(t, low_end)))
        native_runtime.report_safe(t);
    return outer;
}

static inline __attribute__((always_inline)) void leave_native(Thread *t, struct SafeContext *outer)
{
    if (UNLIKELY(!safepoint_try_running(t)))
        native_runtime.await_running(t);
    t->safe_context = outer;
}
#endif
