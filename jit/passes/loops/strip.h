/* What the files of the strip pass share. */
#ifndef KILN_STRIP_H
#define KILN_STRIP_H
#include "jit/passes/loops/induction.h"

/* A phi that keeps in step with the counter, and by how much it is ahead. */
typedef struct {
    Node *phi, *lead;
} Follower;
typedef VEC(Follower) Followers;

/* reciprocal.c */
void use_reciprocals(Preheader *p);

/* widen.c. The counter's test is a branch. */
Node *widen_counter(Preheader *p, Counter *counter); /* returns the i64 phi that it now tests; stays on successor 0 */
void widen_indices(Preheader *p, const Counter *counter, Node *wide);
Followers followers_find(Preheader *p, const Counter *counter, const Node *wide);
void followers_replace(Graph *graph, Followers followers, Node *wide);
/* Ends the block with a branch on whether `wide` is short of the counter's end. */
Node *branch_on_counter(Graph *graph, Block *block, const Counter *counter, Node *wide);

/* vector_shape.c */
bool access_steps_through_memory(const Loop *loop,
                                 const Node *node);              /* a plain raw one, whose offset is a recurrence */
bool loop_has_vector_shape(const Loop *loop);                    /* but for its poll */
void loop_open_to_vectors(Preheader *p, const Counter *counter); /* it has that shape, and no poll */
#endif
