/* While one thread does all the locking, it gets the *token*, and compiled code then locks by a plain store. This is
 * biased locking for the whole heap at once, so headers need no room for an owner.
 *
 * Thread.lock_credit says how a thread may set a locked bit: plainly if it is HAS_LOCK_TOKEN, and atomically if it is
 * positive, when each lock takes one off. At 0 the thread must renew it first. It is valid up to the next safepoint. */
#ifndef KILN_LOCK_TOKEN_H
#define KILN_LOCK_TOKEN_H
#include "vm/thread/thread.h"

enum { HAS_LOCK_TOKEN = -1 };

/* False if there is none left. */
static inline bool lock_credit_spend(Thread *t)
{
    if (t->lock_credit <= 0)
        return t->lock_credit == HAS_LOCK_TOKEN;
    t->lock_credit--;
    return true;
}

void lock_credit_renew(Thread *t);  /* may stop the world, and be 0 again after that */
void lock_token_give_up(Thread *t); /* if it has it */
/* If so, no object's lock byte may be written, for the other thread could undo that. */
bool lock_token_is_elsewhere(const Thread *t);
#endif
