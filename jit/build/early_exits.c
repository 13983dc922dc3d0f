/* Partial inlining: of a method that is not inlined, just the way to an early return, such as the base case of a
 * recursion or a hit in a cache. That way has no effect, so every other path can start again with the real call. */
#include "jit/build/builder.h"

#define MIN_SHARE 0.2F /* of a block's runs that must return early */
enum { MAX_INSNS = 24 };

static bool has_no_effect(const InsnInfo *info)
{
    switch (info->op) {
    case RC_LOOP:
    case RC_THROW:
    case RC_PUT_FIELD:
    case RC_PUT_STATIC:
    case RC_PUT_ELEMENT:
    case RC_NEW:
    case RC_NEW_ARRAY:
    case RC_NEW_MULTI:
    case RC_MONITOR_ENTER:
    case RC_MONITOR_EXIT: return false;
    case RC_CALL: return info->variant == VARIANT_GETTER;
    default: return info->variant != VARIANT_UNRESOLVED;
    }
}

/* `shares` has those of the later blocks. */
static float share_returning_early(const Scope *scope, const FlowBlock *block, const float *shares)
{
    const RegisterCode *code = scope->code;
    for (uint32_t i = block->start; i < block->end; i = insn_following(code, i))
        if (block->assigned || !has_no_effect(&code->info[i]))
            return 0;
    uint32_t last = flow_last_insn(code, block);
    float share = code->info[last].op == RC_RETURN;
    for (uint32_t edge = 0; edge < insn_edge_count(code, last); edge++)
        share += block->probabilities[edge] * shares[scope->flow.at[insn_edge_target(code, last, edge)]->order];
    return share >= MIN_SHARE ? share : 0;
}

bool keep_only_early_exits(Builder *b, Scope *scope)
{
    const Flow *flow = &scope->flow;
    if (scope->code->catch_count || !scope->view->cells)
        return false;
    float *shares = ARENA_NEW(b->arena, float, flow->count);
    for (uint32_t i = flow->count; i-- > 0;)
        shares[i] = share_returning_early(scope, flow->ordered[i], shares);
    uint32_t insn_count = 0;
    bool is_partial = false;
    for (uint32_t i = 0; i < flow->count; i++) {
        FlowBlock *block = flow->ordered[i];
        bool is_reached = i == 0;
        VEC_EACH(predecessor, block->predecessors)
            is_reached |= (*predecessor)->order < i && !scope->targets[(*predecessor)->order].is_left_out;
        scope->targets[i].is_left_out = !is_reached || shares[i] == 0;
        insn_count += scope->targets[i].is_left_out ? 0 : block->end - block->start;
        is_partial |= scope->targets[i].is_left_out;
    }
    return is_partial && insn_count > 0 && insn_count <= MAX_INSNS;
}
