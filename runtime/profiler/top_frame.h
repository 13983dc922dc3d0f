/* Where a thread's Java stack begins, at any instruction. The thread's anchor says so only while it is in the runtime:
 * compiled code has just the frame pointer, and the interpreter keeps its fp and ip in registers. */
#ifndef KILN_TOP_FRAME_H
#define KILN_TOP_FRAME_H
#include <ucontext.h>

#include "vm/thread/thread.h"

enum { TIER_NONE = -1 }; /* the thread is in C */

typedef struct {
    uintptr_t pc;             /* inside the top frame's code, if that is compiled; or 0 */
    uintptr_t stitched_pc;    /* or if it is in tier 2 */
    uintptr_t return_address; /* into the next compiled frame, or into anything else if there is none */
    const NativeFrame *frame; /* the frame pointer that goes with the return address */
    Anchor interpreted;       /* what comes after those; its ip may be NULL */
    int tier;                 /* of what was running */
} TopFrame;

/* For the calling thread, in a signal handler; or with a NULL context, in C that Java code has called. */
TopFrame top_frame_find(const Thread *t, const ucontext_t *context);
#endif
