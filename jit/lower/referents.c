#include "jit/lower/referents.h"

#include "vm/link/known.h"

bool block_loads_referent(const Block *block)
{
    FOR_NODES(node, block)
        if (node->op == IR_LOAD_FIELD && node->field->owner == known.Reference &&
            node->field->offset == offsets.Reference_referent)
            return true;
    return false;
}

/* By block id: whether `start` leads there, or with `is_backward` is reached from there. */
static const bool *flood(Lowering *l, Block *start, bool is_backward)
{
    bool *is_reached = ARENA_NEW(l->arena, bool, l->c->graph->blocks.count);
    VEC(Block *) waiting = {0};
    VEC_PUSH(l->arena, waiting, start);
    while (waiting.count) {
        Block *block = VEC_POP(waiting);
        Block **next = is_backward ? block->predecessors.items : block->successors.items;
        for (uint32_t i = is_backward ? block->predecessors.count : block->successors.count; i-- > 0;) {
            if (!is_reached[next[i]->id])
                VEC_PUSH(l->arena, waiting, next[i]);
            is_reached[next[i]->id] = true;
        }
    }
    return is_reached;
}

void forget_referents(Lowering *l, Block *polling)
{
    if (!l->loads_referent)
        return;
    const bool *is_after = flood(l, polling, false), *is_before = flood(l, polling, true);
    bool is_in_loop = false;
    FOR_BLOCKS(block, l->c->graph)
        is_in_loop |= is_after[block->id] && is_before[block->id] && block_loads_referent(block);
    if (is_in_loop)
        lir_call(l, LIR_VOID, lir_low_address(l, LIR_PTR, wipe_registers), NULL, 0);
}
