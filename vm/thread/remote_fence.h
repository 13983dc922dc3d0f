/* Lets a rare path pay for the fence that a common one leaves out. */
#ifndef KILN_REMOTE_FENCE_H
#define KILN_REMOTE_FENCE_H
#include "vm/thread/thread.h"

/* As if every running thread had executed a full fence during the call. May reach a safepoint. */
void fence_all_threads(Thread *t);
#endif
