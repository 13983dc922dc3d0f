/* Splits paths at branches and merges them with phis. */
#include "jit/build/builder.h"
#include "vm/code/liveness.h"

/* Stands for a loop's trip count until a branch in it has a profile. */
enum { LOOP_FREQUENCY_FACTOR = 4 };

Path path_fork(Builder *b, float frequency)
{
    Block *successor = block_new(b->graph);
    successor->frequency = frequency;
    block_connect(b->graph, b->path.block, successor);
    block_set_dominator(successor, b->path.block);
    return (Path){successor, b->path.resume_state};
}

Path path_split(Builder *b, Node *test, float probability)
{
    Truth truth = b->path.block ? simplify_truth(b->simplifier, b->path.block, test) : TRUTH_TRUE;
    Path if_true = {0}, if_false = {0};
    if (truth != TRUTH_UNKNOWN) {
        *(truth == TRUTH_TRUE ? &if_true : &if_false) = b->path;
    } else {
        EMIT_NODE(b, NODE(BRANCH, TYPE_VOID, ), test);
        if_true = path_fork(b, b->path.block->frequency * probability);
        if_false = path_fork(b, b->path.block->frequency * (1 - probability));
        simplify_assume(b->simplifier, if_true.block, test, true);
        simplify_assume(b->simplifier, if_false.block, test, false);
    }
    b->path = if_true;
    return if_false;
}

void join_arrive(Builder *b, Join *join, Node **values)
{
    if (b->path.block)
        VEC_PUSH(b->arena, *join, (Arrival){b->path, values});
    b->path = (Path){0};
}

void join_arrive_with(Builder *b, Join *join, Node *value)
{
    join_arrive(b, join, arena_copy(b->arena, &value, sizeof(Node *)));
}

static void go_to_block(Builder *b, Block *from, Block *to)
{
    node_append(from, node_new(b->graph, IR_GOTO, TYPE_VOID, 0, NULL));
    block_connect(b->graph, from, to);
}

static void merge_paths(Builder *b, const Join *join)
{
    b->path = join->count ? join->items[0].path : (Path){0};
    if (join->count < 2)
        return;
    Block *merge = block_new(b->graph), *dominator = b->path.block;
    VEC_EACH(arrival, *join) {
        go_to_block(b, arrival->path.block, merge);
        merge->frequency += arrival->path.block->frequency;
        dominator = block_common_dominator(dominator, arrival->path.block);
        if (arrival->path.resume_state != b->path.resume_state)
            b->path.resume_state = NULL;
    }
    block_set_dominator(merge, dominator);
    b->path.block = merge;
}

static Node *merge_values(Builder *b, const Join *join, uint32_t index)
{
    Node *first = join->items[0].values[index];
    bool differs = false;
    VEC_EACH(arrival, *join)
        differs |= arrival->values[index] != first;
    if (!differs)
        return first;
    Node *phi = node_new(b->graph, IR_PHI, first->type, join->count, NULL);
    for (uint32_t i = 0; i < join->count; i++)
        phi->inputs[i] = join->items[i].values[index];
    node_append(b->path.block, phi);
    simplify_phi_facts(b->simplifier, phi);
    return phi;
}

Node *join_merge_value(Builder *b, Join *join, IrType type)
{
    merge_paths(b, join);
    if (type == TYPE_VOID)
        return NULL;
    return join->count ? merge_values(b, join, 0) : graph_constant(b->graph, type, 0);
}

/* A header has one way in from outside, where hoisted code goes, and a phi for each live slot that the loop writes. */
static void open_loop(Builder *b, const FlowBlock *block, Target *target)
{
    Scope *scope = b->scope;
    target->header = block_new(b->graph);
    target->header->frequency = b->path.block->frequency * LOOP_FREQUENCY_FACTOR;
    go_to_block(b, b->path.block, target->header);
    block_set_dominator(target->header, block->is_irreducible ? scope->entry : b->path.block);
    b->path = (Path){target->header, NULL};
    target->phis = ARENA_NEW(b->arena, Node *, scope->code->slot_count);
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++) {
        if (scope->slots[slot] && bitset_has(block->assigned, slot)) {
            scope->slots[slot] = target->phis[slot] =
                node_new(b->graph, IR_PHI, scope->slots[slot]->type, 1, &scope->slots[slot]);
            node_append(target->header, target->phis[slot]);
        }
    }
}

void open_target(Builder *b, const FlowBlock *block)
{
    Scope *scope = b->scope;
    Target *target = &scope->targets[block->order];
    merge_paths(b, &target->join);
    if (!b->path.block)
        return;
    scope->slots = target->join.items[0].values;
    if (target->join.count == 1 && !block->assigned)
        return;
    Kind *kinds = ARENA_NEW(b->arena, Kind, scope->code->slot_count);
    liveness_before(scope->code, block->start, kinds);
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++)
        scope->slots[slot] = kinds[slot] == KIND_NONE ? NULL : merge_values(b, &target->join, slot);
    if (block->assigned)
        open_loop(b, block, target);
}

static void jump_back(Builder *b, const Target *target, uint32_t index)
{
    Scope *scope = b->scope;
    if (!target->header) { /* an irreducible loop whose usual entry was pruned */
        uint32_t jump_index = scope->index;
        scope->index = index;
        emit_deoptimize(b, REASON_UNSUPPORTED);
        scope->index = jump_index;
        return;
    }
    go_to_block(b, b->path.block, target->header);
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++)
        if (target->phis[slot])
            node_add_input(b->graph, target->phis[slot], scope->slots[slot]);
    b->path = (Path){0};
}

void jump_to(Builder *b, Scope *scope, uint32_t index, Node *exception)
{
    if (!b->path.block)
        return;
    const FlowBlock *block = scope->flow.at[index];
    if (scope->block && block->order <= scope->block->order) {
        jump_back(b, &scope->targets[block->order], index);
        return;
    }
    Node **slots = arena_copy(b->arena, scope->slots, scope->code->slot_count * sizeof(Node *));
    if (exception)
        slots[scope->code->exception_slot] = exception;
    join_arrive(b, &scope->targets[block->order].join, slots);
}
