/* Where the frames of a continuation are. These make the changes of state, and none reaches a safepoint. */
#ifndef KILN_CONTINUATION_STACKS_H
#define KILN_CONTINUATION_STACKS_H
#include "vm/continuation/continuation.h"

/* These two fail if there is no address space left. */
Continuation *stacks_take(void);     /* mounted, with empty stacks */
bool stacks_resume(Continuation *c); /* its frames can run afterwards, perhaps at new addresses */

void stacks_suspend(Continuation *c);
void stacks_finish(Continuation *c);    /* by the thread that ran it */
void stacks_give_back(Continuation *c); /* one that is suspended for good */
void stacks_thread_exit(void);
#endif
