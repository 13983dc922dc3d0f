/* Looks for a use's definition up the dominator tree, and makes a phi at each merge that a definition could bypass. */
#include "jit/passes/repair.h"

typedef struct {
    Block *block;
    Node *value;
} Definition;

typedef struct {
    VEC(Definition) definitions;         /* of a value that has several, its own among them */
    bool is_examined, mentions_variable; /* of a part of a frame state, as are the next */
    uint32_t copied_in;
    Node *copy;
} NodeInfo;

typedef struct {
    Graph *graph;
    Arena *scratch;
    uint32_t node_count;
    NodeInfo *infos; /* by node id */
    uint32_t series; /* frame states share their copies while this stays the same */
} Repair;

static bool is_in_graph(const Graph *graph, const Block *block)
{
    return block->id < graph->blocks.count && graph->blocks.items[block->id] == block;
}

static bool is_variable(const Repair *r, const Node *node)
{
    return node->id < r->node_count && r->infos[node->id].definitions.count;
}

static bool needs_phi(NodeInfo *info, const Block *block)
{
    VEC_EACH(definition, info->definitions)
        if (definition->block != block->dominator && block_dominates(block->dominator, definition->block))
            return true;
    return false;
}

static Node *value_in(Repair *r, Node *node, Block *block);

static Node *add_phi(Repair *r, Node *variable, Block *block)
{
    Node *phi = node_new(r->graph, IR_PHI, variable->type, block->predecessors.count, NULL);
    phi->ref_type = variable->ref_type;
    phi->range = variable->range;
    node_prepend(block, phi);
    VEC_PUSH(r->scratch, r->infos[variable->id].definitions, (Definition){block, phi});
    for (uint32_t i = 0; i < phi->input_count; i++)
        phi->inputs[i] = value_in(r, variable, block->predecessors.items[i]);
    return phi;
}

static Node *value_in(Repair *r, Node *node, Block *block)
{
    for (; is_variable(r, node); block = block->dominator) {
        NodeInfo *info = &r->infos[node->id];
        VEC_EACH(definition, info->definitions)
            if (definition->block == block)
                return definition->value == node ? node : value_in(r, definition->value, block);
        if (block->predecessors.count > 1 && needs_phi(info, block))
            return add_phi(r, node, block);
    }
    return node;
}

/* Virtual objects may form cycles, so they are taken to. */
static bool mentions_variable(const Repair *r, const Node *node)
{
    if (!node || node->op != IR_STATE)
        return node && (node->op == IR_VIRTUAL_OBJECT || node->op == IR_VIRTUAL_FIELD || is_variable(r, node));
    NodeInfo *info = &r->infos[node->id];
    if (!info->is_examined) {
        info->is_examined = true;
        info->mentions_variable = mentions_variable(r, node->state);
        for (uint32_t i = 0; i < node->input_count && !info->mentions_variable; i++)
            info->mentions_variable = mentions_variable(r, node->inputs[i]);
    }
    return info->mentions_variable;
}

static Node *state_in(Repair *r, Node *node, Block *block)
{
    if (!mentions_variable(r, node))
        return node;
    if (!node_has(node, OP_FLOATS))
        return value_in(r, node, block);
    NodeInfo *info = &r->infos[node->id];
    if (info->copied_in != r->series) {
        info->copied_in = r->series;
        info->copy = node_clone(r->graph, node);
        for (uint32_t i = 0; i < node->input_count; i++)
            info->copy->inputs[i] = state_in(r, node->inputs[i], block);
        info->copy->state = state_in(r, node->state, block);
    }
    return info->copy;
}

static void repair_block(Repair *r, Block *block)
{
    FOR_NODES(node, block) {
        for (uint32_t i = 0; i < node->input_count && node->id < r->node_count; i++)
            node->inputs[i] = value_in(r, node->inputs[i], node->op == IR_PHI ? block->predecessors.items[i] : block);
        node->state = state_in(r, node->state, block);
    }
}

void graph_repair(Graph *graph, const Redefinition *redefinitions, uint32_t count)
{
    graph_order_blocks(graph);
    graph_apply_replacements(graph);
    if (!count)
        return;
    SCOPED_ARENA(scratch);
    Repair r = {graph, &scratch, graph->node_count, ARENA_NEW(&scratch, NodeInfo, graph->node_count), 0};
    bool *redefines = ARENA_NEW(&scratch, bool, graph->blocks.count);
    for (const Redefinition *next = redefinitions; next < redefinitions + count; next++) {
        NodeInfo *info = &r.infos[next->original->id];
        if (!is_in_graph(graph, next->block))
            continue;
        if (!info->definitions.count && is_in_graph(graph, next->original->block))
            VEC_PUSH(&scratch, info->definitions, (Definition){next->original->block, next->original});
        VEC_PUSH(&scratch, info->definitions, (Definition){next->block, node_resolved(next->value)});
        redefines[next->block->id] = true;
    }
    /* Blocks of one region see the same definitions, so their guards can go on sharing exits. */
    Block **regions = ARENA_NEW(&scratch, Block *, graph->blocks.count);
    FOR_BLOCKS(block, graph) {
        regions[block->id] =
            block->predecessors.count == 1 && !redefines[block->id] ? regions[block->dominator->id] : block;
        r.series += block->id == 0 || regions[block->id] != regions[block->id - 1];
        repair_block(&r, block);
    }
}
