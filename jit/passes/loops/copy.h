/* Copies of loops and of their parts. These leave the blocks unordered. */
#ifndef KILN_COPY_H
#define KILN_COPY_H
#include "jit/passes/loops/loops.h"

/* Says what stands for each node that there was when it was made. */
typedef struct {
    Graph *graph;
    Node **nodes; /* by id; NULL for a node that stands for itself */
    uint32_t count;
} Substitution;

Substitution substitution_new(Arena *arena, Graph *graph);
/* One that gives each phi of the header its input from this predecessor. */
Substitution substitution_on_edge(Arena *arena, Graph *graph, const Block *from, const Block *header);
Node *substitute(Substitution *s, Node *node); /* copies a frame state if anything in it changes */
/* Appends a copy of each node of `from` but its phis and polls. The copies then stand for their originals. */
void copy_straight_code(Substitution *s, const Block *from, Block *to);

Block *block_with_goto(Graph *graph, float frequency);                              /* with no edges yet */
void block_replace_predecessor(Graph *graph, Block *block, Block *old, Block *new); /* `old` keeps its successors */

/* Makes all uses of the loop's values outside it go through phis, so that more edges can join its exits. */
void loop_close(Graph *graph, const Loop *loop);

/* These take a loop that has an entry. */
void loop_peel_iteration(Graph *graph, const Loop *loop);
void loop_peel_header(Graph *graph, const Loop *loop); /* which ends in an exit test; the loop then runs it again */
/* The loop runs if `test` is nonzero, which has this probability, and otherwise a copy of it. */
void loop_split_on(Graph *graph, const Loop *loop, Node *test, float probability);
/* Puts a block before the header, with a phi for each of its phis, in the same order. The caller adds back edges. */
Block *loop_add_outer_header(Graph *graph, const Loop *loop);
#endif
