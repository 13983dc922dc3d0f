/* Substitutions, and loop-closed SSA form.
 *
 * A block outside a loop whose dominator is inside is a gate. Every use of the loop's values outside it is dominated by
 * one gate, and no way from that gate to the use passes through the loop. So only gates need phis. */
#include "jit/passes/loops/copy.h"

Substitution substitution_new(Arena *arena, Graph *graph)
{
    return (Substitution){graph, ARENA_NEW(arena, Node *, graph->node_count), graph->node_count};
}

Substitution substitution_on_edge(Arena *arena, Graph *graph, const Block *from, const Block *header)
{
    Substitution s = substitution_new(arena, graph);
    uint32_t edge = block_predecessor_index(header, from);
    FOR_PHIS(phi, header)
        s.nodes[phi->id] = node_resolved(phi->inputs[edge]);
    return s;
}

static bool is_part_of_state(const Node *node)
{
    return node_has(node, OP_FLOATS) && !node_has(node, OP_PURE);
}

Node *substitute(Substitution *s, Node *node)
{
    node = node_resolved(node);
    if (!node || node->id >= s->count)
        return node;
    Node **result = &s->nodes[node->id];
    if (*result || !is_part_of_state(node))
        return *result ? *result : node;
    /* Virtual objects may form cycles, so they are copied before it is known whether they change. */
    *result = node->op == IR_STATE ? node : node_clone(s->graph, node);
    for (uint32_t i = 0; i <= node->input_count; i++) {
        Node *old = i < node->input_count ? node->inputs[i] : node->state, *new = substitute(s, old);
        if (new == old)
            continue;
        if (*result == node)
            *result = node_clone(s->graph, node);
        *(i < node->input_count ? &(*result)->inputs[i] : &(*result)->state) = new;
    }
    return *result;
}

typedef struct {
    Graph *graph;
    Arena *scratch;
    const Loop *loop;
    bool *is_seen;         /* by node id */
    VEC(Node *) leaving;   /* the values that are used outside */
    Substitution **behind; /* by block id: that of the gate that dominates it, or NULL */
} Closer;

static void note_use(Closer *c, Node *value)
{
    if (!value || c->is_seen[value->id])
        return;
    c->is_seen[value->id] = true;
    if (loop_has(c->loop, value->block))
        VEC_PUSH(c->scratch, c->leaving, value);
    for (uint32_t i = 0; is_part_of_state(value) && i <= value->input_count; i++)
        note_use(c, i < value->input_count ? value->inputs[i] : value->state);
}

/* Its phis start with the loop's value on every edge. */
static Substitution *open_gate(Closer *c, Block *gate)
{
    Substitution *s = ARENA_NEW(c->scratch, Substitution, 1);
    *s = substitution_new(c->scratch, c->graph);
    VEC_EACH(value, c->leaving) {
        if (!block_dominates((*value)->block, gate))
            continue;
        Node *phi = s->nodes[(*value)->id] = node_new(c->graph, IR_PHI, (*value)->type, gate->predecessors.count, NULL);
        for (uint32_t i = 0; i < phi->input_count; i++)
            phi->inputs[i] = *value;
        phi->ref_type = (*value)->ref_type;
        node_prepend(gate, phi);
    }
    return s;
}

static void redirect_uses(const Closer *c, Node *node)
{
    for (uint32_t i = 0; i <= node->input_count; i++) {
        bool is_input = i < node->input_count;
        const Block *place = is_input && node->op == IR_PHI ? node->block->predecessors.items[i] : node->block;
        Node **use = is_input ? &node->inputs[i] : &node->state;
        if (c->behind[place->id])
            *use = substitute(c->behind[place->id], *use);
    }
}

void loop_close(Graph *graph, const Loop *loop)
{
    SCOPED_ARENA(scratch);
    Closer c = {graph, &scratch, loop, ARENA_NEW(&scratch, bool, graph->node_count),
                .behind = ARENA_NEW(&scratch, Substitution *, graph->blocks.count)};
    FOR_BLOCKS(block, graph)
        if (!loop_has(loop, block))
            FOR_NODES(node, block)
                for (uint32_t i = 0; i <= node->input_count; i++)
                    note_use(&c, i < node->input_count ? node->inputs[i] : node->state);
    if (!c.leaving.count)
        return;
    FOR_BLOCKS(block, graph)
        if (block->dominator && !loop_has(loop, block))
            c.behind[block->id] =
                loop_has(loop, block->dominator) ? open_gate(&c, block) : c.behind[block->dominator->id];
    FOR_BLOCKS(block, graph)
        if (!loop_has(loop, block))
            FOR_NODES(node, block)
                redirect_uses(&c, node);
}
