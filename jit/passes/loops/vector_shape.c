/* Finds the loops that GCC may vectorise, and lets it treat their loads as plain ones.
 *
 * GCC may repeat a plain load, and under a data race see two values. That must not come between a check and what it
 * protects. So such a loop has no guard, nothing that it loads decides an address or a divisor, and its results are
 * opaque to what follows. */
#include "jit/passes/loops/copy.h"
#include "jit/passes/loops/strip.h"

static bool is_data(const Loop *loop, Node *value)
{
    return !loop_is_invariant(loop, value) && !is_recurrence(loop, value);
}

/* A test that ties data to an index could be what shows the index to be in range. */
static bool ties_data_to_index(const Loop *loop, const Node *test)
{
    for (uint32_t i = 0; test->op == IR_COMPARE && i < 2; i++)
        if (is_data(loop, test->inputs[i]) && is_recurrence(loop, test->inputs[!i]))
            return true;
    return false;
}

static bool fits_vector_shape(const Loop *loop, const Node *node)
{
    switch (node->op) {
    case IR_PHI: return node->type != TYPE_REF;
    case IR_GOTO: return true;
    case IR_BRANCH: return !ties_data_to_index(loop, node_resolved(node->inputs[0]));
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
        return node->kind != KIND_REF && loop_is_invariant(loop, node->inputs[0]) &&
               (is_recurrence(loop, node->inputs[1]) ||
                (loop_is_invariant(loop, node->inputs[1]) && loop_always_runs(loop, node->block)));
    case IR_STORE_FIELD:
        return access_is_tracked(node) && node->field->kind != KIND_REF && loop_is_invariant(loop, node->inputs[0]);
    case IR_DIV:
    case IR_REM: return ir_type_is_float(node->type) || node_resolved(node->inputs[1])->op == IR_CONSTANT;
    default: return node_has(node, OP_PURE) && node->type != TYPE_REF && node->inputs[0]->type != TYPE_REF;
    }
}

bool loop_has_vector_shape(const Loop *loop)
{
    if (loop->exit_count != 1 || !loop->is_innermost)
        return false;
    VEC_EACH(block, loop->members)
        FOR_NODES(node, *block)
            if (!fits_vector_shape(loop, node))
                return false;
    return true;
}

static void hide_results(const Loop *loop, Block *exit)
{
    FOR_PHIS(phi, exit) {
        if (ir_type_is_integer(phi->type) && is_data(loop, phi->inputs[0]))
            phi->op = IR_OPAQUE;
        else
            node_replace(phi, phi->inputs[0]);
    }
}

void loop_open_to_vectors(Graph *graph, const Loop *loop)
{
    loop_close(graph, loop);
    VEC_EACH(block, loop->members) {
        FOR_NODES(node, *block)
            node->flag |= node->op == IR_LOAD_ELEMENT;
        VEC_EACH(successor, (*block)->successors)
            if (!loop_has(loop, *successor))
                hide_results(loop, *successor);
    }
    graph_apply_replacements(graph);
}
