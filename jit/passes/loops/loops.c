#include "jit/passes/loops/loops.h"

#include <string.h>

#include "vm/link/known.h"

/* From names, not addresses, so that every run compiles a method alike. */
uint32_t location_of(const Node *access)
{
    if (!(op_info[access->op].attributes & HAS_FIELD))
        return access->kind;
    return KIND_COUNT + (access->field->name->hash + access->field->offset) % (LOCATION_COUNT - KIND_COUNT);
}

bool access_is_tracked(const Node *node)
{
    /* The collector writes the fields of a Reference. */
    if (node->op == IR_LOAD_FIELD || node->op == IR_STORE_FIELD)
        return node->order == ORDER_PLAIN && node->field->owner != known.Reference;
    return node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT;
}

static void add_block(Loop *loop, Block *block)
{
    bitset_add(loop->blocks, block->id);
    FOR_NODES(node, block) {
        if (node_clobbers(node)) {
            loop->clobbers = true;
            memset(loop->written, 0xff, sizeof loop->written);
            return;
        }
        if (node->op == IR_STORE_FIELD || node->op == IR_STORE_ELEMENT)
            bitset_add(loop->written, location_of(node));
    }
}

bool loop_find(Loop *loop, Arena *arena, const Graph *graph, Block *header)
{
    VEC(Block *) work = {0};
    VEC_EACH(predecessor, header->predecessors) {
        if ((*predecessor)->id < header->id)
            continue;
        if (!block_dominates(header, *predecessor))
            return false;
        VEC_PUSH(arena, work, *predecessor);
    }
    if (!work.count)
        return false;
    *loop = (Loop){.header = header, .blocks = ARENA_NEW(arena, BitWord, bitset_words(graph->blocks.count))};
    add_block(loop, header);
    while (work.count) {
        Block *block = VEC_POP(work);
        if (loop_has(loop, block))
            continue;
        add_block(loop, block);
        VEC_EACH(predecessor, block->predecessors)
            VEC_PUSH(arena, work, *predecessor);
    }
    return true;
}
