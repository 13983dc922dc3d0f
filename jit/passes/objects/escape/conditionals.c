/* Branches around what must happen only where an object is absent, or only where it is not. `thread` then joins those
 * that follow one another. */
#include "jit/passes/objects/escape/escape.h"

Node *escape_make_conditional(Escape *e, const Place *place, const Node *previous, Node *test, bool runs_if,
                              Node *value, Node *otherwise)
{
    if (test->op == IR_CONSTANT && (test->number != 0) == runs_if)
        return value;
    Conditional conditional = {previous ? previous->next : place->position->block->first, place->position->previous,
                               test, runs_if, NULL};
    if (value)
        conditional.select = place_emit(e, place, (Node){.op = IR_SELECT, .type = value->type}, 3,
                                        (Node *[]){test, runs_if ? value : otherwise, runs_if ? otherwise : value});
    if (e->is_rewriting)
        VEC_PUSH(e->scratch, e->conditionals, conditional);
    return conditional.select;
}

/* The guess is that the object is mostly there, or it would not have paid to keep it virtual. */
#define ABSENT_SHARE 0.1F

static void add_branch(Graph *graph, const Conditional *c)
{
    Block *before = c->first->block, *after = block_split(graph, c->last->next);
    Block *running = block_split(graph, c->first), *skipping = block_new(graph);
    node_append(before, node_new(graph, IR_BRANCH, TYPE_VOID, 1, &c->test));
    for (uint32_t side = 0; side < 2; side++) {
        Block *arm = (side == 0) == c->runs_if ? running : skipping;
        arm->frequency = before->frequency * (side == 0 ? ABSENT_SHARE : 1 - ABSENT_SHARE);
        node_append(arm, node_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
        block_connect(graph, before, arm);
        block_connect(graph, arm, after);
    }
    if (c->select)
        node_replace(c->select, node_emit(graph, c->select, (Node){.op = IR_PHI, .type = c->select->type}, 2,
                                          c->select->inputs + 1));
}

/* From the last, so that no node moves to a new block twice. */
void escape_add_branches(Escape *e)
{
    if (!e->conditionals.count)
        return;
    while (e->conditionals.count)
        add_branch(e->graph, &VEC_POP(e->conditionals));
    graph_order_blocks(e->graph);
}
