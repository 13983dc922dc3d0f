/* Stopping the world. A running thread may touch the heap and must poll; a safe thread does neither. */
#ifndef KILN_SAFEPOINT_H
#define KILN_SAFEPOINT_H
#include "vm/thread/thread.h"

/* Thread.state. A stopped thread is a safe one that wants to run. */
enum { THREAD_RUNNING, THREAD_SAFE, THREAD_STOPPED };

/* Runs `body` in the safe state. Objects that the callers hold stay alive and in place, but `body` must not touch
 * them. Waits for any safepoint to end before it returns. */
void safepoint_run_safe(Thread *t, void (*body)(void *argument), void *argument);

/* For native code that calls back into the VM (JNI functions), inside safepoint_run_safe or on an attached thread.
 * Leaving restores what the collector scans to what it was on entry. */
typedef struct {
    struct SafeContext *outer;
} VmEntry;
VmEntry safepoint_enter_vm(Thread *t);
void safepoint_leave_vm(Thread *t, VmEntry entry); /* a zeroed entry for a thread that has just attached */

/* Blocks while a safepoint is wanted. */
void safepoint_poll(Thread *t);

/* Runs `operation` on this thread while all others are safe. Does not nest. The name is for the event log. */
void safepoint_stop_world_as(Thread *t, const char *name, void (*operation)(Thread *t, void *argument), void *argument);
#define safepoint_stop_world(t, operation, ...) safepoint_stop_world_as(t, #operation, operation, __VA_ARGS__)
/* For the VM's exit: returns once all others are safe, and they never run again. A second caller blocks. The caller
 * keeps the thread list's lock, so it must not allocate, attach or detach afterwards. */
void safepoint_stop_world_for_good(Thread *t);
#endif
