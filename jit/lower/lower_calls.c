/* Lowers calls, and tier 3's counting and profiling. */
#include "jit/lower/layout.h"
#include "jit/lower/locks.h"
#include "vm/code/profile.h"
#include "vm/thread/thread.h"

static LirVar register_entry(Lowering *l, LirVar method)
{
    return lir_load(l, LIR_PTR, metadata_field(l, method, offsetof(Method, register_entry)), KIND_REF, ORDER_PLAIN);
}

/* Each of these replaces `*method` by the one to pass, and gives the address to call. */
static LirVar select_by_table(Lowering *l, const Method *resolved, LirVar klass, LirVar *method)
{
    Address entry = metadata_field(l, klass, offsetof(Class, vtable) + resolved->vtable_index * sizeof(Low));
    *method = lir_load(l, LIR_PTR, entry, KIND_INT, ORDER_PLAIN);
    return register_entry(l, *method);
}

/* A miss goes to the trampoline by the same call, so the site has one return address and one poll. */
static LirVar select_by_cache(Lowering *l, const Method *resolved, LirVar klass, LirVar *method)
{
    LirVar selected = lir_local(l, LIR_PTR), target = lir_local(l, LIR_PTR);
    uint32_t found = lir_new_label(l), done = lir_new_label(l);
    lower_cache_probe(l, klass, lir_low_address(l, LIR_I32, resolved), selected, found);
    lir_move(l, selected, *method);
    lir_move(l, target, lir_low_address(l, LIR_PTR, op_call_out_interface));
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = done});
    lir_label(l, found);
    lir_move(l, target, register_entry(l, selected));
    lir_label(l, done);
    *method = selected;
    return target;
}

static LirVar call_target(Lowering *l, const Node *node, LirVar receiver, LirVar *method)
{
    if (node->op != IR_CALL_VIRTUAL)
        return register_entry(l, *method);
    bool is_in_table = node->method->vtable_index != NO_VTABLE_INDEX;
    if (!is_in_table && !is_worth_inline_code(l, l->block))
        return lir_low_address(l, LIR_PTR, op_call_out_interface);
    LirVar klass = lir_load(l, LIR_I32, header_field(receiver, offsetof(Object, klass)), KIND_INT, ORDER_PLAIN);
    return (is_in_table ? select_by_table : select_by_cache)(l, node->method, klass, method);
}

/* All of the word, since adapters and native entries load all of it, and would stall on a narrower store. */
static void store_overflowing(Lowering *l, uint32_t index, IrType type, LirVar value)
{
    if (type == TYPE_F32)
        value = lir_op(l, LIR_BITCAST, LIR_I32, value, 0);
    if (type == TYPE_F32 || type == TYPE_I32)
        value = lir_op(l, LIR_MOVE, LIR_I64, value, 0);
    lir_store(l, thread_field(l, offsetof(Thread, overflow_args) + index * sizeof(Value)),
              type == TYPE_REF   ? KIND_REF
              : type == TYPE_F64 ? KIND_DOUBLE
                                 : KIND_LONG,
              ORDER_PLAIN, value);
}

static LirVar call_method(Lowering *l, const Node *node, LirVar *args)
{
    uint32_t first = node->op == IR_CALL_INDIRECT, count = 1;
    LirVar all[1 + REGISTER_ARGUMENTS] = {first ? lir_op(l, LIR_MOVE, LIR_PTR, *args++, 0)
                                                : lir_low_address(l, LIR_PTR, node->method)};
    for (uint32_t i = 0; i < node->input_count - first; i++) {
        if (i < REGISTER_ARGUMENTS)
            all[count++] = args[i];
        else
            store_overflowing(l, i - REGISTER_ARGUMENTS, node->inputs[first + i]->type, args[i]);
    }
    /* Linking pays only in code that stays, and a native method has no code to link to. */
    _Static_assert(offsetof(Method, register_entry) == 0, "a CALL_ENTRY finds it at the method's address");
    if (node->op == IR_CALL && l->c->tier == 4 && !(node->method->access & ACC_NATIVE))
        return lir_compute(l, lir_type(node->type), lir_with_list(l, (LirInsn){.op = LIR_CALL_ENTRY}, all, count));
    LirVar target = call_target(l, node, all[1], &all[0]);
    return lir_call(l, lir_type(node->type), target, all, count);
}

LirVar lower_call(Lowering *l, Node *node)
{
    LirVar *args = ARENA_NEW(l->arena, LirVar, node->input_count);
    for (uint32_t i = 0; i < node->input_count; i++)
        args[i] = lir_value(l, node->inputs[i]);
    LirType type = lir_type(node->type);
    if (node->op == IR_CALL_LEAF)
        return lir_call_leaf(l, type, node->number, args, node->input_count);
    push_deferred_locks(l, l->held);
    LirVar result = node->op == IR_CALL_RUNTIME || node->op == IR_NEW_BY_RUNTIME
                        ? lir_call_runtime(l, type, node->number, args, node->input_count)
                        : call_method(l, node, args);
    lower_exit(l, LIR_POLL, node->flag ? EXIT_CATCHING_CALL : EXIT_CALL, node->state, result);
    pull_deferred_locks(l, l->held);
    return result;
}

static LirVar add_to_counter(Lowering *l, const void *base, size_t offset, int32_t amount)
{
    Address counter = {.base = lir_low_address(l, LIR_PTR, base), .offset = (int32_t)offset, .alias = ALIAS_PROFILE};
    LirVar sum = lir_op(l, LIR_ADD, LIR_I32, lir_load(l, LIR_I32, counter, KIND_INT, ORDER_PLAIN), lir_int(l, amount));
    lir_store(l, counter, KIND_INT, ORDER_PLAIN, sum);
    return sum;
}

/* One test serves a loop for both: the countdown or the negated poll word is below zero. */
static void lower_count(Lowering *l, Node *node)
{
    uint32_t done = lir_new_label(l);
    LirVar left = add_to_counter(l, l->c->method,
                                 node->flag ? offsetof(Method, loop_countdown) : offsetof(Method, call_countdown), -1);
    if (node->flag) {
        LirVar poll = lir_load(l, LIR_I32, thread_field(l, offsetof(Thread, poll)), KIND_INT, ORDER_OPAQUE);
        left = lir_op(l, LIR_OR, LIR_I32, left, lir_op(l, LIR_NEG, LIR_I32, poll, 0));
    }
    lir_jump_if(l, left, CONDITION_GE, lir_int(l, 0), done, HINT_LIKELY);
    lower_exit(l, LIR_EXIT_RESUMABLE, node->flag ? EXIT_COUNT_LOOP : EXIT_COUNT_CALL, node->state, 0);
    lir_label(l, done);
}

void lower_profiling(Lowering *l, Node *node)
{
    if (node->op == IR_COUNT) {
        lower_count(l, node);
        return;
    }
    const RegisterCode *code = node->method->code;
    ProfileCell *cell = profile_cell(node->method, &code->insns[node->number]);
    if (node->op == IR_PROFILE_EDGE)
        add_to_counter(l, profile_edge_counts(cell, code->info[node->number].op),
                       node->inputs[0]->number * sizeof(uint32_t), 1);
    else
        lir_call(l, LIR_VOID, lir_low_address(l, LIR_PTR, record_type),
                 (LirVar[]){lir_low_address(l, LIR_PTR, cell), lir_value(l, node->inputs[0])}, 2);
}
