/* The memory of continuations. These make the changes of state, and none reaches a safepoint. */
#ifndef KILN_CONTINUATION_STACKS_H
#define KILN_CONTINUATION_STACKS_H
#include "vm/continuation/continuation.h"

Continuation *stacks_take(void); /* mounted, with empty stacks; NULL if there is no address space left */
void stacks_suspend(Continuation *c);
void stacks_resume(Continuation *c); /* its frames are at their own addresses afterwards */
void stacks_give_back(Continuation *c);
#endif
