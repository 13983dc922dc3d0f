/* membarrier does it in a few microseconds, but registering for it takes over ten milliseconds. So the first fences
 * stop the world instead, as do all of them where the kernel refuses. */
#include "vm/thread/remote_fence.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vm/thread/safepoint.h"

enum { FENCES_BEFORE_REGISTERING = 64 };

static _Atomic bool is_registered, serves_safepoints;

static void register_process(UNUSED void *argument)
{
    is_registered = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

static void do_nothing(UNUSED Thread *t, UNUSED void *argument) {}

void fence_all_threads(Thread *t)
{
    static _Atomic uint64_t count;
    if (!is_registered && ++count == FENCES_BEFORE_REGISTERING)
        safepoint_run_safe(t, register_process, NULL);
    if (!is_registered || syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        safepoint_stop_world(t, do_nothing, NULL);
}

bool remote_fence_at_safepoints(void)
{
    register_process(NULL);
    serves_safepoints = is_registered;
    return is_registered;
}

void remote_fence_for_safepoint(void)
{
    if (serves_safepoints)
        CHECK(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0);
}
