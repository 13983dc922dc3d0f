/* Moves invariant pure nodes, loads and guards that run on every iteration to the end of the block before their loop.
 *
 * Nodes do not record which guards they depend on. So one that could fault moves only if the simplifier's facts at the
 * new place, among them those of the guards moved there before it, show that it cannot. */
#include "jit/passes/loops/hoist.h"

#include "vm/link/dispatch.h"

static bool is_class(const Node *node)
{
    return node->op == IR_CLASS || node->op == IR_CLASS_OF || node->op == IR_COMPONENT;
}

/* The class that a reference is an instance of, at the entry; NULL if it may be null or anything. */
static Class *class_at_entry(const Hoist *h, Node *reference)
{
    RefType type = simplify_type(h->s, h->entry, reference);
    return type.is_non_null ? type.klass : NULL;
}

static bool is_array_at_entry(const Hoist *h, Node *reference)
{
    const Class *c = class_at_entry(h, reference);
    return c && class_is_array(c);
}

static bool element_exists_at_entry(const Hoist *h, const Node *load)
{
    Node *array = load->inputs[0], *length = simplify_find(h->s, h->entry, IR_LENGTH, TYPE_I32, array);
    return length && is_array_at_entry(h, array) && access_kind_of_elements(class_at_entry(h, array)) == load->kind &&
           simplify_relation(h->s, h->entry, load->inputs[1], CONDITION_BELOW, length) == TRUTH_TRUE;
}

static bool is_safe_at_entry(const Hoist *h, const Node *node)
{
    Node *input = node->inputs[0];
    switch (node->op) {
    case IR_DIV:
    case IR_REM:
        return ir_type_is_float(node->type) || simplify_relation(h->s, h->entry, node->inputs[1], CONDITION_NE,
                                                                 graph_constant(h->graph, node->type, 0)) == TRUTH_TRUE;
    case IR_CLASS_OF:
    case IR_IDENTITY_HASH: return simplify_type(h->s, h->entry, input).is_non_null;
    case IR_LENGTH: return is_array_at_entry(h, input);
    case IR_COMPONENT: return input->op == IR_CLASS_OF && is_array_at_entry(h, input->inputs[0]);
    case IR_IS_SUBTYPE: return is_class(input) && is_class(node->inputs[1]);
    case IR_MIRROR: return is_class(input);
    case IR_LOAD_FIELD: {
        Class *c = class_at_entry(h, input), *owner = node->field->owner;
        return c &&
               (node->field->access & ACC_STATIC ? node_object(input) == owner->mirror : class_is_subtype(c, owner));
    }
    case IR_LOAD_ELEMENT: return element_exists_at_entry(h, node);
    default: return true;
    }
}

/* The value as it is on entry to the loop. Clears may_move_guards if it has none. */
static Node *value_at_entry(Hoist *h, Node *node)
{
    node = node_resolved(node);
    if (!node || node->op == IR_CONSTANT || node->op == IR_CLASS)
        return node;
    if (node->op == IR_PHI && node->block == h->loop.header)
        return node->inputs[block_predecessor_index(node->block, h->entry)];
    if (!node_has(node, OP_FLOATS)) {
        h->may_move_guards &= !loop_has(&h->loop, node->block);
        return node;
    }
    for (uint32_t i = 0; node->op == IR_VIRTUAL_OBJECT && i < h->copied.count; i += 2)
        if (h->copied.items[i] == node)
            return h->copied.items[i + 1];
    Node *copy = node_clone(h->graph, node);
    if (node->op == IR_VIRTUAL_OBJECT) {
        VEC_PUSH(h->scratch, h->copied, node);
        VEC_PUSH(h->scratch, h->copied, copy);
    }
    for (uint32_t i = 0; i < node->input_count; i++)
        copy->inputs[i] = value_at_entry(h, node->inputs[i]);
    copy->state = value_at_entry(h, node->state);
    return copy;
}

bool hoist_may_add_guards(Hoist *h)
{
    if (h->may_move_guards && !h->entry_state) {
        const Node *poll = h->loop.header->first;
        while (poll && poll->op != IR_POLL)
            poll = node_has(poll, OP_WRITES) ? NULL : poll->next;
        h->may_move_guards = poll != NULL;
        h->entry_state = poll ? value_at_entry(h, poll->state) : NULL;
    }
    return h->may_move_guards;
}

void hoist_to_entry(Hoist *h, Node *node)
{
    node_insert_before(h->entry->last, node);
    if (node->op == IR_GUARD) {
        node->reason = REASON_HOISTED;
        node->state = h->entry_state;
    }
    simplify_node(h->s, node);
}

static bool may_move_guard(Hoist *h, const Node *guard)
{
    Truth failure = guard->flag ? TRUTH_FALSE : TRUTH_TRUE;
    return simplify_truth(h->s, h->entry, guard->inputs[0]) != failure && hoist_may_add_guards(h);
}

static bool may_move(Hoist *h, Node *node)
{
    bool is_invariant_load =
        access_is_tracked(node) && !node_has(node, OP_WRITES) && !bitset_has(h->loop.written, location_of(node));
    if (!node_has(node, OP_PURE) && node->op != IR_GUARD && !is_invariant_load)
        return false;
    for (uint32_t i = 0; i < node->input_count; i++) {
        node->inputs[i] = node_resolved(node->inputs[i]);
        if (loop_has(&h->loop, node->inputs[i]->block))
            return false;
    }
    return node->op == IR_GUARD ? may_move_guard(h, node) : is_safe_at_entry(h, node);
}

static void hoist_from_loop(Hoist *h)
{
    Block *header = h->loop.header, *last_common = NULL;
    VEC_EACH(predecessor, header->predecessors) {
        if (loop_has(&h->loop, *predecessor))
            last_common = last_common ? block_common_dominator(last_common, *predecessor) : *predecessor;
        else if (h->entry)
            return;
        else
            h->entry = *predecessor;
    }
    VEC(Block *) on_every_iteration = {0};
    for (Block *block = last_common; block && block != header->dominator; block = block->dominator)
        VEC_PUSH(h->scratch, on_every_iteration, block);
    while (h->entry && on_every_iteration.count) {
        Block *block = VEC_POP(on_every_iteration);
        const Node *branch = block->predecessors.items[0]->last;
        if (branch->op == IR_BRANCH)
            hoist_note_test(h, branch->inputs[0], branch->block->successors.items[0] == block);
        FOR_NODES(node, block) {
            if (may_move(h, node)) {
                node_remove(node);
                hoist_to_entry(h, node);
            } else if (node->op == IR_GUARD && !hoist_range_check(h, node)) {
                hoist_note_test(h, node->inputs[0], node->flag);
            }
        }
    }
}

void hoist_run(Graph *graph)
{
    Simplifier *s = simplify_graph(graph);
    /* Inner loops first, so that a node can leave several. */
    for (uint32_t id = graph->blocks.count; id-- > 0;) {
        SCOPED_ARENA(scratch);
        Hoist h = {.graph = graph, .s = s, .scratch = &scratch, .may_move_guards = graph->may_hoist_guards};
        if (loop_find(&h.loop, &scratch, graph, graph->blocks.items[id]))
            hoist_from_loop(&h);
    }
    graph_apply_replacements(graph);
}
