/* Values that change by the same amount on every iteration, and the test that counts a loop's iterations. */
#ifndef KILN_INDUCTION_H
#define KILN_INDUCTION_H
#include "jit/passes/loops/preheader.h"

/* On iteration k, from 0, the value is first + k * stride in the wrapping arithmetic of its type. */
typedef struct {
    Node *first, *stride;
} Recurrence;

bool is_recurrence(const Loop *loop, Node *value);   /* false for an invariant */
Recurrence recurrence_of(Preheader *p, Node *value); /* of a recurrence or an invariant */

/* Splits off a small constant that is added last. */
Node *without_offset(Node *value, int64_t *offset);

/* `value condition bound`, where the value varies and the bound is invariant; NULL stands for 0. */
typedef struct {
    Node *value, *bound;
    Condition condition;
} Bounded;
bool bounded_by_test(const Loop *loop, Node *test, bool is_nonzero, Bounded *bounded);

/* A test that every iteration makes, and that ends the loop once a recurrence reaches a bound. */
typedef struct {
    Node *test; /* a branch; or a guard, if the profile never saw the loop end */
    Bounded stays;
    /* counter_measure sets the rest. These are i64s that do not wrap: the loop goes on while first + k * step has not
     * reached `end`. */
    Node *first, *step, *end;
    bool is_rising;
} Counter;

bool counter_find(const Loop *loop, Counter *counter);
bool counter_ends_loop(const Loop *loop, const Counter *counter); /* often; if not, its bound may be far off */
bool counter_measure(Preheader *p, Counter *counter); /* adds any guards that it takes to rule out wrapping */
bool counter_has_passed(const Loop *loop, const Counter *counter, const Node *node); /* in the node's iteration */
Node *counter_distance(Preheader *p, const Counter *counter); /* from `first` to `end`; not positive if it is there */
Node *counter_passes(Preheader *p, const Counter *counter);   /* how often its test passes */
Node *counter_passes_if_any(Preheader *p, const Counter *counter); /* cheaper, but may be negative for none */

/* If the block ends the loop once a rising and a falling int meet, it then compares the first with where they will. */
void counters_meet(Preheader *p, Block *block);

/* The values of a long counter stay below this in size, which leaves room to compute with them. */
#define COUNTER_LIMIT (INT64_C(1) << 61)
#endif
