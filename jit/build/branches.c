/* Conditional branches and switches: tier 3 counts their edges, and tier 4 leaves out those that were never taken. */
#include "jit/build/builder.h"
#include "jit/policy/tiers.h"

/* With fewer runs than this, a count of zero says too little. */
enum { MIN_RUNS_TO_PRUNE = 40 };

typedef struct {
    const uint32_t *counts; /* a copy, as the program goes on counting; NULL if unknown */
    uint64_t total;
    uint32_t edge_count;
    bool may_prune;
} EdgeProfile;

static EdgeProfile read_profile(Builder *b, RegisterOp op)
{
    ProfileCell *cell = current_cell(b);
    EdgeProfile profile = {.edge_count = insn_edge_count(b->scope->code, b->scope->index)};
    if (!cell)
        return profile;
    const uint32_t *counts = arena_copy(b->arena, profile_edge_counts(cell, op), profile.edge_count * sizeof(uint32_t));
    for (uint32_t edge = 0; edge < profile.edge_count; edge++)
        profile.total += counts[edge];
    profile.counts = profile.total ? counts : NULL;
    profile.may_prune = profile.total >= MIN_RUNS_TO_PRUNE && may_speculate_here(b, REASON_BRANCH);
    return profile;
}

static bool is_pruned(const EdgeProfile *profile, uint32_t edge)
{
    return profile->may_prune && !profile->counts[edge];
}

/* Counts are compared with the method's calls rather than with each other, which gives loops their true weight. */
static float edge_frequency(const Builder *b, const EdgeProfile *profile, uint32_t edge)
{
    if (!profile->counts)
        return b->path.block->frequency / (float)profile->edge_count;
    return b->scope->entry_frequency * ((float)profile->counts[edge] + 0.1F) /
           (float)(tiers_profiled_calls(b->scope->method) + 1);
}

static void take_edge(Builder *b, uint32_t edge)
{
    Scope *scope = b->scope;
    if (b->c->collects_profile && profile_exists(scope->method))
        EMIT_NODE(b, NODE(PROFILE_EDGE, TYPE_VOID, .method = scope->method, .number = scope->index),
                  int_constant(b, (int32_t)edge));
    jump_to(b, scope, insn_edge_target(scope->code, scope->index, edge), NULL);
}

void build_if(Builder *b, const Insn *insn, const InsnInfo *info, Node *left, Node *right)
{
    Node *test =
        emit_compare(b, left, info->variant / 2, right ? right : graph_constant(b->graph, left->type, insn->x));
    EdgeProfile profile = read_profile(b, RC_IF);
    bool is_open = simplify_truth(b->simplifier, b->path.block, test) == TRUTH_UNKNOWN;
    if (is_open && (is_pruned(&profile, 0) || is_pruned(&profile, 1))) {
        emit_guard(b, test, is_pruned(&profile, 1), REASON_BRANCH);
        take_edge(b, is_pruned(&profile, 0));
        return;
    }
    float frequencies[] = {edge_frequency(b, &profile, 0), edge_frequency(b, &profile, 1)};
    Path not_taken = path_split(b, test, 0.5F);
    if (is_open) {
        b->path.block->frequency = frequencies[0];
        not_taken.block->frequency = frequencies[1];
    }
    take_edge(b, 0);
    b->path = not_taken;
    take_edge(b, 1);
}

void build_switch(Builder *b, const Insn *insn, Node *key)
{
    const SwitchTable *table = FROM_LOW(const SwitchTable, insn->x);
    const Scope *scope = b->scope;
    if (key->op == IR_CONSTANT) {
        uint32_t edge = 0;
        while (edge < table->count && table->words[edge] != key->number)
            edge++;
        take_edge(b, edge);
        return;
    }

    /* Cases that end as the default does are left to it: the pruned ones if it is pruned, else those with its target.
     */
    EdgeProfile profile = read_profile(b, RC_SWITCH);
    uint32_t default_edge = table->count, default_target = insn_edge_target(scope->code, scope->index, default_edge);
    bool default_is_pruned = is_pruned(&profile, default_edge);
    VEC(Node *) inputs = {0};
    VEC(uint32_t) edges = {0};
    VEC_PUSH(b->arena, inputs, key);
    for (uint32_t edge = 0; edge < table->count; edge++) {
        bool goes_to_default = insn_edge_target(scope->code, scope->index, edge) == default_target;
        if (default_is_pruned ? !is_pruned(&profile, edge) : !goes_to_default) {
            VEC_PUSH(b->arena, inputs, int_constant(b, table->words[edge]));
            VEC_PUSH(b->arena, edges, edge);
        }
    }
    VEC_PUSH(b->arena, edges, default_edge);
    if (profile.may_prune)
        state_to_resume(b); /* made here, so that all pruned cases share it */
    emit(b, NODE(SWITCH, TYPE_VOID, ), inputs.count, inputs.items);
    Path from = b->path;
    VEC_EACH(edge, edges) {
        b->path = from;
        b->path = path_fork(b, edge_frequency(b, &profile, *edge));
        if (is_pruned(&profile, *edge))
            emit_deoptimize(b, REASON_BRANCH);
        else
            take_edge(b, *edge);
    }
}
