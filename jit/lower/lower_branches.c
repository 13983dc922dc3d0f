/* Lowers branches and switches, with what the profile says of their edges. */
#include <math.h>

#include "jit/lower/lowering.h"

/* An edge that is taken this many times more often than the other gets a hint. */
enum { LIKELY_RATIO = 8 };

/* A switch that needs more tests than this on average is left to GCC, which may make a table of it. */
enum { MAX_SEARCH_BITS = 5 };

static float edge_weight(const Block *successor)
{
    return successor->last->op == IR_DEOPTIMIZE ? 0 : successor->frequency;
}

static void emit_branch(Lowering *l, LirInsn branch, float if_true, float if_false)
{
    branch.hint = if_true > LIKELY_RATIO * if_false   ? HINT_LIKELY
                  : if_false > LIKELY_RATIO * if_true ? HINT_UNLIKELY
                                                      : HINT_NONE;
    if (if_true > 0 && if_false > 0)
        branch.offset = 1 + (int32_t)(if_true / (if_true + if_false) * (PROBABILITY_SCALE - 2) + 0.5F);
    lir_emit(l, branch);
}

void lower_branch(Lowering *l, Node *node)
{
    const Block *if_true = node->block->successors.items[0], *if_false = node->block->successors.items[1];
    LirInsn branch = lower_test(l, node->inputs[0]);
    branch.target = if_true->id;
    branch.other = if_false->id;
    emit_branch(l, branch, edge_weight(if_true), edge_weight(if_false));
}

typedef struct {
    LirVar value;
    Node *const *keys;
    Block *const *targets;
    const Block *otherwise;
    float *weights;     /* each case's share, with its part of the default's */
    float other_weight; /* the default's, for each case */
} Search;

/* Finds the case from `first` up to `end`, for a value within `range`. Each test halves the weight. */
static void emit_search(Lowering *l, const Search *s, uint32_t first, uint32_t end, Range range)
{
    LirInsn test = {.op = LIR_BRANCH, .a = s->value};
    if (range.min == range.max) {
        lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = s->targets[first]->id});
        return;
    }
    if (end - first == 1) {
        test.condition = CONDITION_EQ;
        test.b = lir_value(l, s->keys[first]);
        test.target = s->targets[first]->id;
        test.other = s->otherwise->id;
        emit_branch(l, test, edge_weight(s->targets[first]), s->other_weight);
        return;
    }
    float total = 0, below = s->weights[first];
    for (uint32_t i = first; i < end; i++)
        total += s->weights[i];
    uint32_t middle = first + 1;
    while (middle < end - 1 && 2 * below + s->weights[middle] < total)
        below += s->weights[middle++];
    test.condition = CONDITION_LT;
    test.b = lir_value(l, s->keys[middle]);
    test.target = lir_new_label(l);
    test.other = lir_new_label(l);
    emit_branch(l, test, below, total - below);
    lir_label(l, test.target);
    emit_search(l, s, first, middle, (Range){range.min, s->keys[middle]->number - 1});
    lir_label(l, test.other);
    emit_search(l, s, middle, end, (Range){s->keys[middle]->number, range.max});
}

/* CPUs predict tests far better than the indirect jump of a table, and some hypervisors have them not even try. */
static bool lower_as_search(Lowering *l, const Node *node)
{
    uint32_t count = node->input_count - 1;
    Block *const *targets = node->block->successors.items;
    float total = 0, bits = 0;
    for (uint32_t i = 0; i <= count; i++)
        total += edge_weight(targets[i]);
    if (!count || !isnormal(total))
        return false;
    Search s = {lir_value(l, node->inputs[0]),
                node->inputs + 1,
                targets,
                targets[count],
                ARENA_NEW(l->arena, float, count),
                edge_weight(targets[count]) / (float)count};
    for (uint32_t i = 0; i < count; i++) {
        /* The least weight keeps cold cases from forming a chain. */
        s.weights[i] = fmaxf((edge_weight(targets[i]) + s.other_weight) / total, 0.01F / (float)count);
        bits -= s.weights[i] * log2f(s.weights[i]);
    }
    if (bits <= MAX_SEARCH_BITS)
        emit_search(l, &s, 0, count, (Range){INT32_MIN, INT32_MAX});
    return bits <= MAX_SEARCH_BITS;
}

void lower_switch(Lowering *l, Node *node)
{
    if (l->c->tier == 4 && lower_as_search(l, node))
        return;
    VEC(uint32_t) cases = {0};
    for (uint32_t i = 1; i < node->input_count; i++) {
        VEC_PUSH(l->arena, cases, (uint32_t)node->inputs[i]->number);
        VEC_PUSH(l->arena, cases, node->block->successors.items[i - 1]->id);
    }
    LirInsn insn = {
        .op = LIR_SWITCH, .a = lir_value(l, node->inputs[0]), .target = VEC_LAST(node->block->successors)->id};
    lir_emit(l, lir_with_list(l, insn, cases.items, cases.count));
}
