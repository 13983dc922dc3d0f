/* Lets a rare path pay for the fence that a common one leaves out. */
#ifndef KILN_REMOTE_FENCE_H
#define KILN_REMOTE_FENCE_H
#include "vm/thread/thread.h"

/* As if every running thread had executed a full fence during the call. May reach a safepoint. */
void fence_all_threads(Thread *t);

/* From now on, stopping the world fences the other threads after it has armed their polls, so they need no fence
 * between saying that they run and reading the poll. Takes many milliseconds; false if the kernel refuses. */
bool remote_fence_at_safepoints(void);
void remote_fence_for_safepoint(void);
#endif
