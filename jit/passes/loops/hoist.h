/* What the files of the hoist pass share. */
#ifndef KILN_HOIST_H
#define KILN_HOIST_H
#include "jit/passes/loops/loops.h"
#include "jit/passes/pass_list.h"

/* A phi that steps by 1 or -1 from `start`, and for which `phi condition limit` holds. */
typedef struct {
    Node *phi, *start, *limit;
    Condition condition;
} Counter;

typedef struct {
    Graph *graph;
    Simplifier *s;
    Arena *scratch;
    Loop loop;
    Block *entry;      /* the header's one predecessor outside the loop */
    Node *entry_state; /* for moved guards, once there is one */
    bool may_move_guards;
    VEC(Node *) copied;    /* pairs of a floating node and its copy in the entry state */
    VEC(Counter) counters; /* that the tests passed so far in an iteration have bounded */
} Hoist;

/* hoist.c */
bool hoist_may_add_guards(Hoist *h);
void hoist_to_entry(Hoist *h, Node *node); /* which is in no block */

/* hoist_range_checks.c */
void hoist_note_test(Hoist *h, Node *test, bool is_nonzero); /* every iteration that gets this far has passed it */
bool hoist_range_check(Hoist *h, Node *guard);               /* returns whether the guard is gone */
#endif
