/* Finds the loops that GCC may vectorise, and lets it treat their loads as plain ones.
 *
 * GCC may repeat a plain load, and under a data race see two values. That must not come between a check and what it
 * protects. So such a loop has no guard, nothing that it loads decides an address or a divisor, and its results are
 * opaque to what follows, and held to their ranges. */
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

bool access_steps_through_memory(const Loop *loop, const Node *node)
{
    return (node->op == IR_STORE_PACKED || (node->op == IR_LOAD_RAW && node->kind != KIND_REF)) &&
           node->order == ORDER_PLAIN && loop_is_invariant(loop, node->inputs[0]) &&
           is_recurrence(loop, node->inputs[1]);
}

static bool fits_vector_shape(const Loop *loop, const Node *node)
{
    switch (node->op) {
    case IR_PHI: return node->type != TYPE_REF;
    case IR_POLL:
    case IR_GOTO: return true;
    case IR_BRANCH: return !ties_data_to_index(loop, node_resolved(node->inputs[0]));
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
        return node->kind != KIND_REF && loop_is_invariant(loop, node->inputs[0]) &&
               (is_recurrence(loop, node->inputs[1]) ||
                (loop_is_invariant(loop, node->inputs[1]) && loop_always_runs(loop, node->block)));
    case IR_LOAD_RAW:
    case IR_STORE_PACKED: return access_steps_through_memory(loop, node);
    case IR_KEEP_ALIVE: return loop_is_invariant(loop, node->inputs[0]);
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

static Node *limit(Graph *graph, Node *position, Node *value, Condition is_beyond, int64_t bound)
{
    Node *constant = graph_constant(graph, value->type, bound);
    Node *test = node_new_before(graph, position, IR_COMPARE, TYPE_I32, value, constant);
    test->condition = is_beyond;
    Node *select = node_new_before(graph, position, IR_SELECT, value->type, test, constant);
    node_add_input(graph, select, value);
    return select;
}

/* A later check may have been dropped because a test in the loop bounds the result, as in `if (x < 256) last = x`. That
 * test may have seen another x, so the bounds are enforced again. */
static Node *hide_result(Preheader *p, Node *position, Node *value)
{
    Range range = simplify_range(p->s, position->block, value);
    bool is_long = value->type == TYPE_I64;
    value = node_new_before(p->graph, position, IR_OPAQUE, value->type, value, NULL);
    if (range.min > (is_long ? INT64_MIN : INT32_MIN))
        value = limit(p->graph, position, value, CONDITION_LT, range.min);
    if (range.max < (is_long ? INT64_MAX : INT32_MAX))
        value = limit(p->graph, position, value, CONDITION_GT, range.max);
    return value;
}

/* Also computes the last value of each recurrence in advance, as GCC would keep a vector for it. */
static void close_exit(Preheader *p, const Counter *counter, Block *exit)
{
    FOR_PHIS(phi, exit) {
        Node *value = phi->inputs[0];
        if (ir_type_is_integer(phi->type) && is_data(&p->loop, value)) {
            value = hide_result(p, phi, value);
        } else if (is_recurrence(&p->loop, value) && counter->step->op == IR_CONSTANT) {
            Recurrence r = recurrence_of(p, value);
            Node *passes = preheader_convert(p, value->type, counter_passes(p, counter));
            value = preheader_emit(p, IR_ADD, r.first, preheader_emit(p, IR_MUL, passes, r.stride));
        }
        node_replace(phi, value);
    }
}

void loop_open_to_vectors(Preheader *p, const Counter *counter)
{
    loop_close(p->graph, &p->loop);
    Block *exit = counter->test->block->successors.items[1];
    close_exit(p, counter, exit);
    VEC_EACH(block, p->loop.members) {
        FOR_NODES(node, *block) {
            node->flag |= node->op == IR_LOAD_ELEMENT || node->op == IR_LOAD_RAW;
            if (node->op == IR_KEEP_ALIVE) { /* what is alive after the loop has been so throughout */
                node_remove(node);
                node_insert_before(exit->last, node);
            }
        }
    }
}
