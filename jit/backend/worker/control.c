/* Blocks, jumps and calls. */
#include "jit/backend/worker/emitter.h"

enum { MOST_ARGUMENTS = 6, SIGNATURE_COUNT = 4 << 2 * MOST_ARGUMENTS };

static Block *new_named_block(Emitter *e, char letter, uint32_t number)
{
    return gcc_jit_function_new_block(e->function,
                                      e->names_blocks ? arena_printf(&e->arena, "%c%u", letter, number) : NULL);
}

Block *new_block(Emitter *e)
{
    return new_named_block(e, 't', e->extra_block_count++);
}

static bool ends_block(LirOp op)
{
    return op == LIR_GOTO || op == LIR_BRANCH || op == LIR_SWITCH || op == LIR_RETURN || op == LIR_EXIT;
}

/* Blocks are made in the order of their labels, which GCC starts from. */
static void find_exit_blocks(Emitter *e)
{
    Label *current = NULL;
    for (const LirInsn *insn = e->lir->insns; insn < e->lir->insns + e->lir->insn_count; insn++) {
        if (insn->op == LIR_LABEL) {
            bool is_fallen_into = insn == e->lir->insns || !ends_block(insn[-1].op);
            e->labels[insn->target].block = new_named_block(e, 'b', insn->target); /* as in the IR */
            current = is_fallen_into ? NULL : &e->labels[insn->target];
        } else if (ends_block(insn->op) && current) {
            current->is_cold_exit = insn->op == LIR_EXIT;
            current = NULL;
        }
    }
}

void labels_init(Emitter *e)
{
    Label *labels = e->labels = ARENA_NEW(&e->arena, Label, e->lir->label_count + 1);
    e->after_exits = NULL;
    find_exit_blocks(e);
    for (const LirInsn *insn = e->lir->insns; insn < e->lir->insns + e->lir->insn_count; insn++) {
        if (insn->op == LIR_GOTO || insn->op == LIR_SWITCH || (insn->op == LIR_BRANCH && insn->hint != HINT_UNLIKELY))
            labels[insn->target].is_cold_exit = false;
        if (insn->op == LIR_BRANCH && insn->hint != HINT_LIKELY)
            labels[insn->other].is_cold_exit = false;
        if (insn->op == LIR_SWITCH)
            for (uint32_t i = 1; i < insn->list_count; i += 2)
                labels[list_of(e, insn)[i]].is_cold_exit = false;
    }
}

static void jump(Emitter *e, Block *target)
{
    settle(e);
    gcc_jit_block_end_with_jump(e->block, NULL, target);
    e->block = NULL;
}

/* GCC takes a block that never returns for one that never runs, which spares a guard its hint. But it concludes the
 * same of all that must lead there, such as a hot loop before an untaken path; so other exits appear to return. */
void end_after_exit(Emitter *e, bool is_cold)
{
    if (is_cold)
        define_now(e, 0, call_builtin(e, "__builtin_unreachable", NULL));
    if (!e->after_exits) {
        e->after_exits = new_block(e);
        gcc_jit_block_end_with_return(e->after_exits, NULL, constant(e, e->i64, 0));
    }
    jump(e, e->after_exits);
}

void emit_label(Emitter *e, const LirInsn *insn)
{
    if (e->block)
        emit_goto(e, insn);
    e->block = e->labels[insn->target].block;
}

void emit_goto(Emitter *e, const LirInsn *insn)
{
    jump(e, e->labels[insn->target].block);
}

RValue *hinted(Emitter *e, RValue *condition, BranchHint hint)
{
    if (hint == HINT_NONE || !e->uses_hints)
        return condition;
    RValue *expected = BUILTIN(e, "__builtin_expect", condition, constant(e, e->i64, hint == HINT_LIKELY));
    return comparison(e, GCC_JIT_COMPARISON_NE, cast(e, expected, e->i64), constant(e, e->i64, 0));
}

static RValue *with_probability(Emitter *e, RValue *condition, int32_t probability)
{
    RValue *share = gcc_jit_context_new_rvalue_from_double(e->context, e->f64, (double)probability / PROBABILITY_SCALE);
    RValue *expected = BUILTIN(e, "__builtin_expect_with_probability", condition, constant(e, e->i64, 1), share);
    return comparison(e, GCC_JIT_COMPARISON_NE, cast(e, expected, e->i64), constant(e, e->i64, 0));
}

void emit_branch(Emitter *e, const LirInsn *insn)
{
    const Label *target = &e->labels[insn->target], *other = &e->labels[insn->other];
    bool is_guard = target->is_cold_exit || other->is_cold_exit;
    RValue *condition = condition_of(e, insn);
    if (is_guard || !insn->offset || !e->uses_hints) {
        condition = hinted(e, condition, is_guard ? HINT_NONE : insn->hint);
    } else if (insn->offset <= PROBABILITY_SCALE / 2) {
        condition = with_probability(e, condition, insn->offset);
    } else { /* GCC estimates a loop's iterations as if the true side left it, so that must be the rarer one */
        condition = gcc_jit_context_new_unary_op(e->context, e->location, GCC_JIT_UNARY_OP_LOGICAL_NEGATE,
                                                 gcc_jit_rvalue_get_type(condition), condition);
        condition = with_probability(e, condition, PROBABILITY_SCALE - insn->offset);
        target = other;
        other = &e->labels[insn->target];
    }
    settle(e);
    gcc_jit_block_end_with_conditional(e->block, e->effect_location, condition, target->block, other->block);
    e->block = NULL;
}

RValue *choose(Emitter *e, RValue *condition, RValue *if_true, RValue *if_false)
{
    LValue *result = new_local(e, gcc_jit_rvalue_get_type(if_true));
    Block *arms[] = {new_block(e), new_block(e)}, *after = new_block(e);
    gcc_jit_block_end_with_conditional(e->block, e->location, condition, arms[0], arms[1]);
    for (int i = 0; i < 2; i++) {
        gcc_jit_block_add_assignment(arms[i], e->location, result, i == 0 ? if_true : if_false);
        gcc_jit_block_end_with_jump(arms[i], NULL, after);
    }
    e->block = after;
    return gcc_jit_lvalue_as_rvalue(result);
}

void emit_switch(Emitter *e, const LirInsn *insn)
{
    const uint32_t *list = list_of(e, insn);
    gcc_jit_case **cases = ARENA_NEW(&e->arena, gcc_jit_case *, insn->list_count / 2 + 1);
    int count = 0;
    for (uint32_t i = 0; i < insn->list_count; i += 2) {
        RValue *key = constant(e, e->i32, (int32_t)list[i]);
        cases[count++] = gcc_jit_context_new_case(e->context, key, key, e->labels[list[i + 1]].block);
    }
    RValue *value = use_as(e, insn->a, e->i32);
    settle(e);
    gcc_jit_block_end_with_switch(e->block, e->effect_location, value, e->labels[insn->target].block, count, cases);
    e->block = NULL;
}

void emit_return(Emitter *e, const LirInsn *insn)
{
    RValue *value = insn->a ? use_as(e, insn->a, e->i64) : constant(e, e->i64, 0);
    settle(e);
    gcc_jit_block_end_with_return(e->block, e->effect_location, value);
    e->block = NULL;
}

/* The type in which a value crosses a call, and two bits that name it. Exact types spare GCC conversions. */
static Type *passed_type(const Emitter *e, LirVar var, uint32_t *signature)
{
    LirType type = !var ? LIR_VOID : is_low_hole(e, var) ? LIR_PTR : type_of(e, var);
    type = type == LIR_F32 ? LIR_I32 : type == LIR_F64 ? LIR_I64 : type;
    *signature = *signature << 2 | (type == LIR_PTR ? 3 : type == LIR_I64 ? 2 : type == LIR_I32);
    return type_for(e, type);
}

void emit_call(Emitter *e, const LirInsn *insn)
{
    int count = (int)insn->list_count;
    CHECK(count <= MOST_ARGUMENTS);
    Type *types[MOST_ARGUMENTS];
    RValue *arguments[MOST_ARGUMENTS];
    uint32_t signature = 0;
    for (int i = 0; i < count; i++) {
        types[i] = passed_type(e, list_of(e, insn)[i], &signature);
        arguments[i] = use_as(e, list_of(e, insn)[i], types[i]);
    }
    Type *result = passed_type(e, insn->result, &signature);
    if (!e->signatures)
        e->signatures = checked_calloc(SIGNATURE_COUNT, sizeof(Type *));
    if (!e->signatures[signature])
        e->signatures[signature] = gcc_jit_context_new_function_ptr_type(e->context, NULL, result, count, types, false);

    bool is_linked = insn->op == LIR_CALL_ENTRY;
    RValue *callee = is_linked ? callee_symbol(e, list_of(e, insn)[0]) : use_as(e, insn->a, e->pointer);
    if (!is_linked && !e->target.calls_reach_low_memory)
        callee = opaque(e, callee);
    callee = cast(e, callee, e->signatures[signature]);
    RValue *call = gcc_jit_context_new_call_through_ptr(e->context, e->effect_location, callee, count, arguments);
    settle(e);
    e->location = e->effect_location; /* a call takes the location of its assignment */
    define_now(e, insn->result, call);
}
