/* Simplifies nodes one at a time, in an order where dominators come first: constant folding, value numbering, and
 * whatever dominating guards and branches have established. The graph builder runs each node through it as it goes,
 * and the `simplify` pass runs a finished graph through it again. Blocks need their dominators. */
#ifndef KILN_SIMPLIFY_H
#define KILN_SIMPLIFY_H
#include "jit/ir/ir.h"

typedef struct Simplifier Simplifier;

/* Forgets the facts of any earlier simplifier. */
Simplifier *simplifier_new(Graph *graph);

/* `node` is already in its block, with resolved inputs. Returns the node that stands for it, and records what a guard
 * establishes. If that is another node, `node` has been replaced, and any new nodes were put before it. A guard that
 * must pass is removed, and gives NULL; one that must fail is left with a constant input. Terminators are left alone.
 */
Node *simplify_node(Simplifier *s, Node *node);

/* Records that `test` is nonzero, or zero, in all blocks that `block` dominates: from now on, in `block` itself. */
void simplify_assume(Simplifier *s, Block *block, Node *test, bool is_nonzero);

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;
Truth simplify_truth(Simplifier *s, const Block *block, Node *test); /* whether it is nonzero */
RefType simplify_type(Simplifier *s, const Block *block, Node *reference);

/* The constant for an object or null, with its exact type. Objects cannot move while a graph is in use. */
Node *graph_object(Graph *graph, Object *object);
static inline Object *node_object(const Node *node)
{
    return node->op == IR_CONSTANT && node->type == TYPE_REF ? (Object *)node->number : NULL;
}
#endif
