/* Removes every node that no effect depends on, frame states counting as uses. */
#include "jit/passes/pass_list.h"

void dead_run(Graph *graph)
{
    SCOPED_ARENA(scratch);
    bool *live = ARENA_NEW(&scratch, bool, graph->node_count);
    Node **work = ARENA_NEW(&scratch, Node *, graph->node_count);
    uint32_t count = 0;

    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block) {
            live[node->id] = node_has(node, OP_EFFECT) || node_clobbers(node);
            if (live[node->id])
                work[count++] = node;
        }
    }
    while (count) {
        const Node *node = work[--count];
        for (uint32_t i = 0; i <= node->input_count; i++) {
            Node *input = i < node->input_count ? node->inputs[i] : node->state;
            if (input && !live[input->id]) {
                live[input->id] = true;
                work[count++] = input;
            }
        }
    }
    FOR_BLOCKS(block, graph)
        FOR_NODES(node, block)
            if (!live[node->id])
                node_remove(node);
}
