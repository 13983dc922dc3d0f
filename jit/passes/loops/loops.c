#include "jit/passes/loops/loops.h"

#include <math.h>

#include "jit/ir/pause.h"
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

static void note_member(Loop *loop, Block *block)
{
    loop->is_innermost &= block == loop->header || !block_is_loop_header(block);
    VEC_EACH(successor, block->successors)
        loop->exit_count += !loop_has(loop, *successor);
    FOR_NODES(node, block) {
        loop->size++;
        loop->clobbers |= node_clobbers(node) && !node_has(node, OP_ONLY_ELEMENTS);
        if (node->op == IR_STORE_FIELD || node->op == IR_STORE_FIELD_IF || node->op == IR_STORE_ELEMENT ||
            node_has(node, OP_ONLY_ELEMENTS))
            bitset_add(loop->stored, location_of(node));
    }
}

bool loop_find(Loop *loop, Arena *arena, const Graph *graph, Block *header)
{
    graph_pause(graph);
    if (header->id >= graph->blocks.count || graph->blocks.items[header->id] != header)
        return false;
    *loop = (Loop){.header = header, .block_limit = graph->blocks.count, .is_innermost = true};
    BlockList work = {0};
    VEC_EACH(predecessor, header->predecessors) {
        if ((*predecessor)->id < header->id) {
            loop->entry = *predecessor;
            continue;
        }
        if (!block_dominates(header, *predecessor))
            return false;
        loop->latch = loop->latch ? block_common_dominator(loop->latch, *predecessor) : *predecessor;
        VEC_PUSH(arena, work, *predecessor);
    }
    if (!work.count)
        return false;
    if (work.count + 1 != header->predecessors.count)
        loop->entry = NULL;

    loop->blocks = ARENA_NEW(arena, BitWord, bitset_words(graph->blocks.count));
    bitset_add(loop->blocks, header->id);
    uint32_t count = 1;
    while (work.count) {
        Block *block = VEC_POP(work);
        if (loop_has(loop, block))
            continue;
        bitset_add(loop->blocks, block->id);
        count++;
        VEC_EACH(predecessor, block->predecessors)
            VEC_PUSH(arena, work, *predecessor);
    }
    for (Block **block = &graph->blocks.items[header->id]; loop->members.count < count; block++) {
        if (loop_has(loop, *block)) {
            VEC_PUSH(arena, loop->members, *block);
            note_member(loop, *block);
        }
    }
    for (size_t i = 0; i < COUNT_OF(loop->written); i++)
        loop->written[i] = loop->clobbers ? ~0U : loop->stored[i];
    return true;
}

BlockList loop_headers(Arena *arena, const Graph *graph)
{
    BlockList headers = {0};
    for (uint32_t id = graph->blocks.count; id-- > 0;)
        if (block_is_loop_header(graph->blocks.items[id]))
            VEC_PUSH(arena, headers, graph->blocks.items[id]);
    return headers;
}

Block *loop_staying_successor(const Loop *loop, const Block *block)
{
    Block **successors = block->successors.items;
    if (block->last->op != IR_BRANCH || loop_has(loop, successors[0]) == loop_has(loop, successors[1]))
        return NULL;
    return successors[!loop_has(loop, successors[0])];
}

Node *loop_poll(const Loop *loop)
{
    Node *node = loop->header->first;
    while (node->op == IR_PHI)
        node = node->next;
    return node->op == IR_POLL ? node : NULL;
}

float loop_frequency(const Loop *loop)
{
    float frequency = 0;
    VEC_EACH(predecessor, loop->header->predecessors)
        frequency += loop_has(loop, *predecessor) ? (*predecessor)->frequency : 0;
    return frequency;
}

float loop_trips(const Loop *loop)
{
    /* With no exit, the profile never saw it end. A frequency of 0 is an unknown one. */
    float entries = loop->entry->frequency, iterations = loop_frequency(loop);
    return loop->exit_count && entries > 0 && iterations > 0 ? iterations / entries : INFINITY;
}

bool loop_mostly_calls(const Loop *loop)
{
    float calls = 0;
    VEC_EACH(block, loop->members) {
        FOR_NODES(node, *block) {
            if (!node_has(node, OP_CLOBBERS) || node->op == IR_STORE_RAW || node->op == IR_STORE_PACKED)
                continue;
            if (loop_always_runs(loop, *block))
                return true;
            calls += (*block)->frequency;
        }
    }
    return calls * 4 > loop_frequency(loop);
}
