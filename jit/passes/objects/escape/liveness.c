/* Finds the references that are live on entry to each block. An object that nothing live leads to need not be merged,
 * and its name is free for a phi to take over. */
#include "jit/passes/objects/escape/escape.h"

typedef struct {
    Escape *e;
    uint32_t *numbers;     /* by node id: 1 + its place among the references, or 0 */
    const Block **seen_in; /* by the id of a floating node */
} Liveness;

/* An access may turn out to read one. */
static bool may_stand_for_candidate(const Escape *e, const Node *node)
{
    return e->candidate_of[node->id] ||
           (node->type == TYPE_REF && (node->op == IR_PHI || op_info[node->op].attributes & (HAS_FIELD | HAS_KIND)));
}

static void add_use(Liveness *l, const Block *block, const Node *value)
{
    if (!value || l->seen_in[value->id] == block)
        return;
    if (l->numbers[value->id] && value->block != block)
        bitset_add(l->e->live_in[block->id], l->numbers[value->id] - 1);
    if (!node_has(value, OP_FLOATS))
        return;
    l->seen_in[value->id] = block;
    for (uint32_t i = 0; i < value->input_count; i++)
        add_use(l, block, value->inputs[i]);
    add_use(l, block, value->state);
}

static void add_uses(Liveness *l, const Block *block)
{
    FOR_NODES(node, block) {
        for (uint32_t i = 0; i < node->input_count; i++)
            add_use(l, node->op == IR_PHI ? block->predecessors.items[i] : block, node->inputs[i]);
        add_use(l, block, node->state);
    }
}

/* Returns whether the block's set grew. */
static bool inherit_from_successors(const Liveness *l, Block *block, BitWord *live, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        live[i] = 0;
    VEC_EACH(successor, block->successors)
        bitset_add_all(live, l->e->live_in[(*successor)->id], words);
    FOR_NODES(node, block)
        if (l->numbers[node->id])
            bitset_remove(live, l->numbers[node->id] - 1);
    return bitset_add_all(l->e->live_in[block->id], live, words);
}

void escape_find_liveness(Escape *e)
{
    SCOPED_ARENA(arena);
    Liveness l = {e, ARENA_NEW(&arena, uint32_t, e->node_count), ARENA_NEW(&arena, const Block *, e->node_count)};
    FOR_BLOCKS(block, e->graph) {
        FOR_NODES(node, block) {
            if (!may_stand_for_candidate(e, node))
                continue;
            VEC_PUSH(e->scratch, e->references, node);
            l.numbers[node->id] = e->references.count;
        }
    }
    uint32_t words = bitset_words(e->references.count);
    e->live_in = ARENA_NEW(e->scratch, BitWord *, e->graph->blocks.count);
    FOR_BLOCKS(block, e->graph)
        e->live_in[block->id] = ARENA_NEW(e->scratch, BitWord, words);
    FOR_BLOCKS(block, e->graph)
        add_uses(&l, block);
    BitWord *live = ARENA_NEW(&arena, BitWord, words);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t id = e->graph->blocks.count; id-- > 0;)
            grew |= inherit_from_successors(&l, e->graph->blocks.items[id], live, words);
    }
}
