/* Replaces guards on values that vary in a loop by guards before it, called predicates. */
#ifndef KILN_PREDICATES_H
#define KILN_PREDICATES_H
#include "jit/passes/loops/induction.h"

typedef struct {
    Node *guard;             /* NULL once it has been dealt with */
    Reason reason;           /* for its predicates */
    bool depends_on_counter; /* it is under a branch on a recurrence, which may be what makes it pass */
} Candidate;

void predicates_replace(Preheader *p, Candidate *candidates, uint32_t count);
#endif
