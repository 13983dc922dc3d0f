/* Unmounting a virtual thread for a monitor (JEP 491). The VM sets a state and yields, and the library's
 * VirtualThread.afterYield takes over from there. */
#ifndef KILN_VIRTUAL_THREAD_H
#define KILN_VIRTUAL_THREAD_H
#include "vm/thread/blocking.h"

void virtual_threads_init(Thread *t); /* before the first one is made */

/* The virtual thread that is running, if it could yield now; otherwise NULL. */
Object *virtual_thread_unmountable(const Thread *t);
/* These yield, as continuation_yield does, and may be resumed for no reason. */
[[nodiscard]] Thread *virtual_thread_block(Thread *t); /* until it is unblocked */
/* Or interrupted, or its time is up. It has the virtual thread `heir` unblocked, unless that is NULL. */
[[nodiscard]] Thread *virtual_thread_wait(Thread *t, int64_t millis, Object *heir);

/* None of these reaches a safepoint. */
void virtual_thread_prepare_wait(Object *thread); /* before anyone can notify it */
void virtual_thread_notify(Object *thread);       /* from waiting to blocked */
void virtual_thread_unblock(Object *thread);
JavaThreadStatus virtual_thread_status(const Object *thread); /* of one that is not mounted */

/* For the library's unblocker thread: waits for some, and returns them chained through `next`. */
Object *virtual_threads_take_unblocked(Thread *t);
/* For a carrier, whenever a virtual thread has yielded or ended. Runs Java code. */
void virtual_threads_schedule_unblocked(Thread *t);
#endif
