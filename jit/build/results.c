/* Merges the paths on which a call has returned, unless they bring different new objects: a phi would hide what those
 * hold, such as whether a stream is empty or an Optional present. The rest of the caller's block is then built once for
 * each path. */
#include "jit/build/builder.h"

enum { MAX_COPIES_OF_BLOCK = 5, MAX_ARRIVALS = 3 };

/* Whether the current instruction's result is returned, or passed to a call, within its block. */
static bool is_result_passed_on(const Scope *scope)
{
    const RegisterCode *code = scope->code;
    uint16_t slot = insn_result_slot(code, scope->index);
    for (uint32_t i = insn_following(code, scope->index); i < scope->block->end; i = insn_following(code, i)) {
        if (code->info[i].op == RC_RETURN)
            return code->insns[i].a == slot && scope->caller;
        const CallOperands *call = code->info[i].op == RC_CALL ? insn_call(&code->insns[i]) : NULL;
        for (uint32_t k = 0; call && k < call->count; k++)
            if (call_operands(call)[k].slot == slot)
                return true;
        if (insn_result_slot(code, i) == slot)
            return false;
    }
    return false;
}

static bool should_keep_apart(const Builder *b, const Join *results, Node **args)
{
    const Scope *scope = b->scope;
    if (!b->c->is_hot_spot || !scope || scope->plain_call_args != args ||
        scope->copies_of_block + results->count > MAX_COPIES_OF_BLOCK)
        return false;
    bool has_fresh = false, differ = false;
    VEC_EACH(arrival, *results) {
        const Node *value = arrival->values[0];
        if (value && is_fresh(b, value))
            has_fresh |= value->op == IR_NEW ? results->count <= MAX_ARRIVALS : value->inputs[0]->op == IR_CONSTANT;
        differ |= value != results->items[0].values[0];
    }
    return has_fresh && differ && is_result_passed_on(scope);
}

void defer_path(Builder *b, Path path, Node *result, uint32_t end_order)
{
    Scope *scope = b->scope;
    Node **slots = arena_copy(b->arena, scope->slots, scope->code->slot_count * sizeof(Node *));
    slots[insn_result_slot(scope->code, scope->index)] = result;
    VEC_PUSH(b->arena, scope->deferred,
             (DeferredPath){path, slots, insn_following(scope->code, scope->index), end_order});
    scope->copies_of_block++;
}

Node *merge_results(Builder *b, Join *results, const Method *callee, Node **args)
{
    if (!should_keep_apart(b, results, args))
        return join_merge_value(b, results, ir_type_of(callee->result_kind));
    /* The likeliest goes first, while the budget lasts. */
    Arrival *likeliest = results->items;
    VEC_EACH(arrival, *results)
        if (arrival->path.block->frequency > likeliest->path.block->frequency)
            likeliest = arrival;
    VEC_EACH(arrival, *results)
        if (arrival != likeliest)
            defer_path(b, arrival->path, arrival->values[0], 0);
    b->path = likeliest->path;
    return likeliest->values[0];
}
