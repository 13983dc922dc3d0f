/* Who holds which monitor, for thread dumps and the thread bean. The world is stopped, and the objects in the answers
 * may move once it runs again. */
#ifndef KILN_LOCK_REPORT_H
#define KILN_LOCK_REPORT_H
#include "vm/base/arena.h"
#include "vm/thread/thread.h"

Object *monitor_owner(const Object *monitor); /* a java.lang.Thread, or NULL */

typedef struct {
    Object *object;
    int32_t depth; /* of its frame, in the frames of backtrace_capture; -1 if no frame accounts for it */
} HeldMonitor;

/* Newest first, once for each entry. It includes the monitor that the thread has given up to wait on it. */
const HeldMonitor *monitors_held(Arena *arena, const JavaStack *stack, uint32_t *count);
#endif
