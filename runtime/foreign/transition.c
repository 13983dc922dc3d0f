#include "runtime/foreign/transition.h"

#include <errno.h>
#include <pthread.h>

#include "vm/exception/exception.h"
#include "vm/thread/monitor.h"
#include "vm/thread/remote_fence.h"

enum { RETURNS_BEFORE_DROPPING_FENCE = 200000 };

static void *drop_fence(UNUSED void *unused)
{
    native_runtime.needs_no_fence = remote_fence_at_safepoints();
    return NULL;
}

/* Dropping the fence takes the kernel many milliseconds, so a thread of its own waits for that. */
static void become_running(Thread *t)
{
    static _Atomic uint32_t count;
    pthread_t helper;
    if (count < RETURNS_BEFORE_DROPPING_FENCE && ++count == RETURNS_BEFORE_DROPPING_FENCE &&
        pthread_create(&helper, NULL, drop_fence, NULL) == 0)
        pthread_detach(helper);
    safepoint_enter_vm(t);
}

static int *errno_address(void)
{
    return &errno;
}

void native_runtime_init(void)
{
    native_runtime = (NativeRuntime){.report_safe = safepoint_report_safe,
                                     .become_running = become_running,
                                     .monitor_enter = monitor_enter,
                                     .monitor_exit = monitor_exit,
                                     .throw_object = throw_object,
                                     .errno_address = errno_address};
}
