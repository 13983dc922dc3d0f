#include "jit/lower/uses.h"

static void note_state(Uses *all, const Node *part)
{
    if (!part || all[part->id].is_in_state)
        return;
    all[part->id].is_in_state = all[part->id].needs_value = true;
    if (!node_has(part, OP_FLOATS))
        return;
    for (uint32_t i = 0; i < part->input_count; i++)
        note_state(all, part->inputs[i]);
    note_state(all, part->state);
}

Uses *uses_find(Arena *arena, const Graph *graph)
{
    Uses *all = ARENA_NEW(arena, Uses, graph->node_count);
    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                Uses *uses = &all[node->inputs[i]->id];
                uses->count++;
                uses->user = node;
                uses->needs_value |= node->op != IR_BRANCH && node->op != IR_GUARD;
                uses->is_compared_with_null |= node->op == IR_COMPARE && node_is_constant(node->inputs[1 - i], 0);
            }
            note_state(all, node->state);
        }
    }
    return all;
}
