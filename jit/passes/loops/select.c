/* Replaces a branch that goes both ways often, and only chooses between cheap values, by selects. The CPU would often
 * guess such a branch wrong, and GCC does not know the profile. */
#include "jit/passes/pass_list.h"

/* Both sides now run every time, and later code waits for the test. */
enum { MAX_SIDE_NODES = 3, MAX_SELECTS = 3, MAX_SWEEPS = 2 };
#define MIN_SHARE 0.2F

/* Whichever side runs reads this object as one of this class. So both may. */
static bool has_twin(const Node *load, const Block *other_side)
{
    const Node *twin = other_side->first;
    return load == load->block->first && load->order == ORDER_PLAIN && twin->op == IR_LOAD_FIELD &&
           twin->inputs[0] == load->inputs[0] && twin->field->owner == load->field->owner &&
           !((twin->field->access | load->field->access) & ACC_STATIC);
}

static bool can_run_anyway(const Node *node, const Block *other_side)
{
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
    case IR_NEG:
    case IR_NARROW:
    case IR_COMPARE:
    case IR_SELECT: return true;
    case IR_CONVERT: return ir_type_is_integer(node->inputs[0]->type);
    case IR_LOAD_FIELD: return has_twin(node, other_side);
    default: return false;
    }
}

static bool is_cheap(const Block *side, const Block *other_side)
{
    uint32_t count = 0;
    for (const Node *node = side->first; node != side->last; node = node->next)
        if (++count > MAX_SIDE_NODES || !can_run_anyway(node, other_side))
            return false;
    return side->last->op == IR_GOTO && side->frequency >= MIN_SHARE * (side->frequency + other_side->frequency);
}

/* CPUs choose between floats cheaply only by a test of floats. */
static bool are_few_choices(const Block *merge, uint32_t if_true, uint32_t if_false, const Node *test)
{
    bool tests_floats = test->op == IR_COMPARE && ir_type_is_float(test->inputs[0]->type);
    uint32_t count = 0;
    FOR_PHIS(phi, merge)
        if (phi->inputs[if_true] != phi->inputs[if_false] &&
            (++count > MAX_SELECTS || (ir_type_is_float(phi->type) && !tests_floats)))
            return false;
    return true;
}

static void move_before(Node *position, Block *side)
{
    while (side->first != side->last) {
        Node *node = side->first;
        node_remove(node);
        node_insert_before(position, node);
    }
}

static bool flatten(Graph *graph, Block *block)
{
    Node *branch = block->last;
    if (branch->op != IR_BRANCH)
        return false;
    Block *if_true = block->successors.items[0], *if_false = block->successors.items[1];
    if (!is_cheap(if_true, if_false) || !is_cheap(if_false, if_true) ||
        if_true->successors.items[0] != if_false->successors.items[0])
        return false;
    Block *merge = if_true->successors.items[0];
    uint32_t t = block_predecessor_index(merge, if_true), f = block_predecessor_index(merge, if_false);
    if (!are_few_choices(merge, t, f, branch->inputs[0]))
        return false;

    move_before(branch, if_true);
    move_before(branch, if_false);
    FOR_PHIS(phi, merge) {
        if (phi->inputs[t] == phi->inputs[f])
            continue;
        Node *inputs[] = {branch->inputs[0], phi->inputs[t], phi->inputs[f]};
        phi->inputs[t] = node_new(graph, IR_SELECT, phi->type, COUNT_OF(inputs), inputs);
        node_insert_before(branch, phi->inputs[t]);
    }
    if_true->frequency += if_false->frequency;
    block_disconnect(if_false, merge);
    block_disconnect(block, if_false);
    branch->op = IR_GOTO;
    branch->input_count = 0;
    return true;
}

void select_run(Graph *graph)
{
    bool changed = true;
    for (uint32_t sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        FOR_BLOCKS(block, graph)
            changed |= flatten(graph, block);
        if (changed) {
            graph_order_blocks(graph);
            cleanup_run(graph);
        }
    }
}
