/* Removes every node that no effect depends on, frame states counting as uses. */
#include "jit/passes/pass_list.h"

enum { MAX_HARMLESS_LENGTH = 1 << 16 };

/* A program may ask for an array just to learn whether it can have it. */
static bool may_exhaust_heap(const Node *node)
{
    const Node *length = node->op == IR_NEW_ARRAY ? node->inputs[0] : NULL;
    return length && (length->op != IR_CONSTANT || length->number > MAX_HARMLESS_LENGTH);
}

void dead_run(Graph *graph)
{
    SCOPED_ARENA(scratch);
    bool *live = ARENA_NEW(&scratch, bool, graph->node_count);
    Node **work = ARENA_NEW(&scratch, Node *, graph->node_count);
    uint32_t count = 0;

    FOR_BLOCKS(block, graph) {
        FOR_NODES(node, block) {
            live[node->id] = node_has(node, OP_EFFECT) || node_clobbers(node) || may_exhaust_heap(node);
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
