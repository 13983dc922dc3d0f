/* Translates a method's control flow: blocks, jumps, subroutines and method locks.
 *
 * Blocks are translated as jumps reach them, lowest bci first, so unreachable code is never looked at. */
#include <string.h>

#include "vm/classfile/bytecodes.h"
#include "vm/code/quicken.h"
#include "vm/code/translator.h"
#include "vm/exception/exception.h"
#include "vm/interp/frame.h"
#include "vm/store/classes/saved_class.h"

enum { IS_TARGET = 1, IS_LOOP_HEADER = 2 };

/* Of bytecodes, instructions, jumps and catch ranges together. Only the copies of subroutines come near it. */
enum { MAX_PARTS = 1 << 21 };
enum { SHORT_LOCALS = 256 }; /* only `wide` names later ones */

static bool is_branch(uint32_t opcode)
{
    return (opcode >= BC_IFEQ && opcode <= BC_JSR) || (opcode >= BC_IFNULL && opcode <= BC_JSR_W);
}

static bool is_return(uint32_t opcode)
{
    return opcode >= BC_IRETURN && opcode <= BC_RETURN;
}

static uint32_t branch_target(const uint8_t *bytecode, uint32_t bci)
{
    return bci +
           (bytecode[bci] >= BC_GOTO_W ? (int32_t)read_u4(bytecode + bci + 1) : (int16_t)read_u2(bytecode + bci + 1));
}

static void mark_target(Translator *tr, uint32_t from, uint32_t target)
{
    tr->marks[target] |= IS_TARGET | (target <= from ? IS_LOOP_HEADER : 0);
}

static void mark_targets(Translator *tr)
{
    const Method *method = tr->method;
    const uint8_t *bytecode = tr->bytecode;
    for (uint32_t bci = 0; bci < method->bytecode_length;
         bci += bytecode_length_at(bytecode, method->bytecode_length, bci)) {
        if (is_branch(bytecode[bci]))
            mark_target(tr, bci, branch_target(bytecode, bci));
        if (bytecode[bci] == BC_JSR || bytecode[bci] == BC_JSR_W) /* ret may jump backwards too */
            tr->marks[bci] |= IS_TARGET | IS_LOOP_HEADER;
        if (bytecode[bci] == BC_TABLESWITCH || bytecode[bci] == BC_LOOKUPSWITCH)
            for (uint32_t i = 0; i <= bytecode_switch_count(bytecode, bci); i++)
                mark_target(tr, bci, bytecode_switch_case(bytecode, bci, i).target_bci);
    }
    for (uint32_t i = 0; i < method->exception_count; i++)
        tr->marks[method_exception_table(method)[i].handler_bci] |= IS_TARGET;
}

static void add_waiting(Translator *tr, Label *label)
{
    VEC_PUSH(tr->arena, tr->waiting, label);
    Label **heap = tr->waiting.items;
    uint32_t place = tr->waiting.count - 1;
    for (; place > 0 && heap[(place - 1) / 2]->bci > label->bci; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = label;
}

static Label *take_waiting(Translator *tr)
{
    Label **heap = tr->waiting.items, *first = heap[0], *last = VEC_POP(tr->waiting);
    uint32_t place = 0;
    for (uint32_t child; (child = 2 * place + 1) < tr->waiting.count; place = child) {
        child += child + 1 < tr->waiting.count && heap[child + 1]->bci < heap[child]->bci;
        if (heap[child]->bci >= last->bci)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static uint64_t place_key(const Context *context, uint32_t bci)
{
    return (uint64_t)context->number << 16 | bci;
}

static bool label_suits(const Label *label, const Context *context, uint32_t bci, const StackValue *stack,
                        uint32_t depth)
{
    bool suits = label->context == context && label->bci == bci && label->depth == depth;
    for (uint32_t i = 0; suits && i < depth; i++)
        suits = label->kinds[i] == stack[i].kind;
    return suits;
}

/* Where a stack map says `top`, paths may meet with different values on the stack. Each gets a copy of the block. */
Label *translator_label(Translator *tr, Context *context, uint32_t bci, const StackValue *stack, uint32_t depth)
{
    uint64_t key = place_key(context, bci);
    for (uint32_t i = 0; i < depth; i++)
        key = mix(key, stack[i].kind);
    TableEntry *entry = table_enter(&tr->labels, key | !key);
    while (entry->pointer && !label_suits(entry->pointer, context, bci, stack, depth))
        entry = table_enter(&tr->labels, ++key | 1);
    if (!entry->pointer) {
        Kind *kinds = ARENA_NEW(tr->arena, Kind, depth);
        for (uint32_t i = 0; i < depth; i++)
            kinds[i] = stack[i].kind;
        entry->pointer = arena_copy(tr->arena, &(Label){context, bci, depth, kinds, 0}, sizeof(Label));
        add_waiting(tr, entry->pointer);
    }
    return entry->pointer;
}

/* The instruction that is about to be appended has popped its operands, and has pushed its result. */
static void note_last_use(Translator *tr, RegisterOp op, Kind kind, Insn insn)
{
    if (tr->insns.count == tr->block_start || op == RC_OPERANDS || op == RC_MOVE ||
        op == RC_CONSTANT) /* the last two push afterwards, or never */
        return;
    uint32_t last = tr->insns.count - 1 - (VEC_LAST(tr->info).op == RC_OPERANDS);
    InsnInfo *info = &tr->info.items[last];
    uint32_t slot = tr->insns.items[last].a;
    if (op_gives_result(info->op, info->kind) && slot >= tr->first_home)
        info->result_dies_next = tr->slot_uses[slot] == (op_gives_result(op, kind) && insn.a == slot);
}

static Insn *append(Translator *tr, RegisterOp op, Kind kind, uint32_t variant, Insn insn)
{
    note_last_use(tr, op, kind, insn);
    VEC_PUSH(tr->arena, tr->info, (InsnInfo){tr->bci, 0, op, kind, variant, tr->insns.count == tr->block_start, false});
    VEC_PUSH(tr->arena, tr->insns, insn);
    return &VEC_LAST(tr->insns);
}

Insn *translator_emit(Translator *tr, RegisterOp op, Kind kind, uint32_t variant, Insn insn)
{
    if (register_op_info[op].properties & RC_THROWS)
        catches_note(tr, tr->context);
    return append(tr, op, kind, variant, insn);
}

/* The method's own locking is outside all of its handlers. */
static void emit_locking(Translator *tr, RegisterOp op, uint32_t variant)
{
    catches_note(tr, NULL);
    append(tr, op, KIND_REF, variant, (Insn){.a = tr->lock_slot});
}

static void add_jump(Translator *tr, uint32_t edge, Context *context, uint32_t bci)
{
    VEC_PUSH(tr->arena, tr->jumps,
             {tr->insns.count - 1, edge, translator_label(tr, context, bci, tr->stack, tr->depth)});
}

bool method_freezes_fields(const Method *method)
{
    const Class *c = method->owner;
    if (method->name != SYM("<init>"))
        return false;
    for (const Field *field = c->fields; field < c->fields + c->field_count; field++)
        if ((field->access & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL || field->flags & FIELD_STABLE)
            return true;
    return false;
}

static void translate_return(Translator *tr)
{
    Kind kind = tr->method->result_kind;
    if (tr->lock_slot != NO_SLOT)
        emit_locking(tr, RC_MONITOR_EXIT, VARIANT_PLAIN);
    if (kind != KIND_VOID)
        stack_fix_in_slot(tr, 0);
    append(tr, RC_RETURN, kind, tr->freezes_fields ? VARIANT_FREEZES : VARIANT_PLAIN,
           (Insn){.a = kind == KIND_VOID ? NO_SLOT : stack_pop(tr).slot});
}

static void translate_goto(Translator *tr, Context *context, uint32_t bci)
{
    if (is_return(tr->bytecode[bci])) {
        tr->bci = bci;
        translate_return(tr);
        return;
    }
    stack_go_home(tr, 0);
    append(tr, RC_GOTO, KIND_NONE, tr->marks[bci] & IS_LOOP_HEADER ? VARIANT_TO_LOOP : VARIANT_PLAIN, (Insn){0});
    add_jump(tr, 0, context, bci);
}

/* Compares the top two values. */
static void translate_if(Translator *tr, Condition condition)
{
    stack_fix_in_slot(tr, 1);
    if (!stack_value_fits_immediate(*stack_peek(tr, 0)))
        stack_fix_in_slot(tr, 0);
    stack_go_home(tr, 2);
    StackValue right = stack_pop(tr), left = stack_pop(tr);
    append(tr, RC_IF, left.kind, IF_VARIANT(condition, right.slot == NO_SLOT),
           (Insn){.a = left.slot, .b = right.slot, .x = (int32_t)right.bits});
    add_jump(tr, 0, tr->context, branch_target(tr->bytecode, tr->bci));
    tr->block_start = tr->insns.count;
}

static void translate_switch(Translator *tr)
{
    uint32_t count = bytecode_switch_count(tr->bytecode, tr->bci);
    SwitchTable *table = class_alloc(tr->method->owner, sizeof *table + (2 * count + 1) * sizeof(int32_t));
    table->count = count;
    for (uint32_t i = 0; i < count; i++)
        table->words[i] = bytecode_switch_case(tr->bytecode, tr->bci, i).key;
    bool is_dense = count && (int64_t)table->words[count - 1] - table->words[0] == count - 1;
    stack_fix_in_slot(tr, 0);
    stack_go_home(tr, 1);
    append(tr, RC_SWITCH, KIND_INT, is_dense ? VARIANT_PLAIN : VARIANT_SPARSE,
           (Insn){.a = stack_pop(tr).slot, .x = (int32_t)LOW(table)});
    for (uint32_t i = 0; i <= count; i++)
        add_jump(tr, i, tr->context, bytecode_switch_case(tr->bytecode, tr->bci, i).target_bci);
}

static Context *context_new(Translator *tr, Context *caller, uint32_t entry_bci, uint32_t return_bci)
{
    return arena_copy(tr->arena, &(Context){caller, entry_bci, return_bci, NO_SLOT, ++tr->context_count},
                      sizeof(Context));
}

static void translate_jsr(Translator *tr, uint32_t return_bci)
{
    uint32_t entry_bci = branch_target(tr->bytecode, tr->bci);
    Context *caller = tr->context;
    /* Subroutines cannot recur, so one that is entered again has been left by a jump or an exception. */
    for (Context *active = tr->context; active->caller; active = active->caller)
        if (active->entry_bci == entry_bci)
            caller = active->caller;
    TableEntry *callee = table_enter(&tr->subroutines, place_key(caller, return_bci));
    if (!callee->pointer)
        callee->pointer = context_new(tr, caller, entry_bci, return_bci);
    stack_push(tr, (StackValue){.kind = KIND_VOID, .slot = NO_SLOT});
    translate_goto(tr, callee->pointer, entry_bci);
}

static void translate_ret(Translator *tr, uint32_t local)
{
    Context *leaving = tr->context;
    while (leaving->address_local != local && leaving->caller->caller)
        leaving = leaving->caller;
    translate_goto(tr, leaving->caller, leaving->return_bci);
}

/* Translates the instruction at tr->bci. Returns the bci that follows, or 0 if control does not go on there. */
static uint32_t translate_one(Translator *tr)
{
    static const Condition conditions[] = {CONDITION_EQ, CONDITION_NE, CONDITION_LT,
                                           CONDITION_GE, CONDITION_GT, CONDITION_LE};
    const uint8_t *at = tr->bytecode + tr->bci;
    uint32_t next = tr->bci + bytecode_length_at(tr->bytecode, tr->method->bytecode_length, tr->bci);
    switch (at[0]) {
    case BC_LCMP:
        if (at[1] < BC_IFEQ || at[1] > BC_IFLE || tr->marks[next])
            break;
        tr->bci = next;
        translate_if(tr, conditions[at[1] - BC_IFEQ]);
        return next + bytecode_info[at[1]].length;
    case BC_IFEQ ... BC_IFLE:
    case BC_IFNULL ... BC_IFNONNULL:
        stack_push(tr, (StackValue){.kind = stack_peek(tr, 0)->kind, .slot = NO_SLOT});
        translate_if(tr, conditions[at[0] - (at[0] >= BC_IFNULL ? BC_IFNULL : BC_IFEQ)]);
        return next;
    case BC_IF_ICMPEQ ... BC_IF_ACMPNE: translate_if(tr, conditions[(at[0] - BC_IF_ICMPEQ) % 6]); return next;
    case BC_GOTO:
    case BC_GOTO_W: translate_goto(tr, tr->context, branch_target(tr->bytecode, tr->bci)); return 0;
    case BC_JSR:
    case BC_JSR_W: translate_jsr(tr, next); return 0;
    case BC_RET: translate_ret(tr, at[1]); return 0;
    case BC_WIDE:
        if (at[1] != BC_RET)
            break;
        translate_ret(tr, read_u2(at + 2));
        return 0;
    case BC_TABLESWITCH ... BC_LOOKUPSWITCH: translate_switch(tr); return 0;
    case BC_IRETURN ... BC_RETURN: translate_return(tr); return 0;
    default: break;
    }
    translate_straight(tr, at[0]);
    return at[0] == BC_ATHROW ? 0 : next;
}

static void begin_block(Translator *tr, Label *label)
{
    tr->context = label->context;
    tr->bci = label->bci;
    label->index = tr->block_start = tr->insns.count;
    stack_reset(tr, label);
    if (tr->marks[label->bci] & IS_LOOP_HEADER)
        append(tr, RC_LOOP, KIND_NONE, VARIANT_PLAIN, (Insn){0});
}

static bool is_within_limits(const Translator *tr)
{
    return tr->slot_count <= MAX_METHOD_SLOTS &&
           tr->bytecode_count + tr->insns.count + tr->jumps.count + tr->catches.count <= MAX_PARTS;
}

/* Goes on for as long as control falls through to blocks that are not yet translated. */
static void translate_from(Translator *tr, Label *label)
{
    begin_block(tr, label);
    for (uint32_t next; is_within_limits(tr) && (next = translate_one(tr)); tr->bytecode_count++) {
        if (!tr->marks[next]) {
            tr->bci = next;
            continue;
        }
        label = is_return(tr->bytecode[next]) ? NULL : translator_label(tr, tr->context, next, tr->stack, tr->depth);
        if (!label || label->index) {
            translate_goto(tr, tr->context, next);
            return;
        }
        stack_go_home(tr, 0);
        begin_block(tr, label);
    }
}

/* Returns the next spare slot. Only the locals that occur get one, so that any max_locals fits in a frame. */
static uint32_t assign_wide_locals(Translator *tr, uint32_t spare)
{
    uint32_t length = tr->method->bytecode_length;
    for (uint32_t bci = 0; bci < length; bci += bytecode_length_at(tr->bytecode, length, bci)) {
        uint32_t local = tr->bytecode[bci] == BC_WIDE ? read_u2(tr->bytecode + bci + 2) : 0;
        if (local >= SHORT_LOCALS && local < tr->method->max_locals && !tr->local_slots[local])
            tr->local_slots[local] = spare++;
    }
    return spare;
}

static void assign_slots(Translator *tr)
{
    const Method *method = tr->method;
    tr->local_slots = ARENA_NEW(tr->arena, uint32_t, method->max_locals);
    uint32_t local = 0, spare = method->arg_count;
    for (uint32_t i = 0; i < method->arg_count; i++) {
        tr->local_slots[local++] = i;
        if (kind_is_wide(method->arg_kinds[i]))
            tr->local_slots[local++] = spare++;
    }
    while (local < method->max_locals && local < SHORT_LOCALS)
        tr->local_slots[local++] = spare++;
    if (local < method->max_locals)
        spare = assign_wide_locals(tr, spare);
    tr->lock_slot = method->access & ACC_SYNCHRONIZED ? spare++ : NO_SLOT;
    tr->first_home = spare;
    tr->slot_count = spare + 1;
    tr->stack = ARENA_NEW(tr->arena, StackValue, method->max_stack + 1);
    tr->slot_uses = ARENA_NEW(tr->arena, uint32_t, spare + 2 * method->max_stack + 3);
}

static void translate_prologue(Translator *tr)
{
    append(tr, RC_ENTER, KIND_NONE, VARIANT_PLAIN, (Insn){0});
    if (tr->lock_slot == NO_SLOT)
        return;
    if (method_is_static(tr->method))
        emit_locking(tr, RC_LOAD_CONSTANT, VARIANT_UNRESOLVED);
    else
        append(tr, RC_MOVE, KIND_REF, VARIANT_PLAIN, (Insn){.a = tr->lock_slot, .b = 0});
    emit_locking(tr, RC_MONITOR_ENTER, VARIANT_PLAIN);
}

static void translate_unlocking_handler(Translator *tr, uint32_t first_covered)
{
    Label *handler = arena_copy(tr->arena, &(Label){.index = tr->insns.count}, sizeof(Label));
    VEC_PUSH(tr->arena, tr->catches,
             (PendingCatch){tr->method->exception_count, first_covered, handler->index, handler});
    tr->block_start = handler->index;
    emit_locking(tr, RC_MONITOR_EXIT, VARIANT_PLAIN);
    append(tr, RC_THROW, KIND_REF, VARIANT_PLAIN, (Insn){.a = tr->first_home});
}

static RegisterCode *finish(Translator *tr)
{
    VEC_EACH(jump, tr->jumps) {
        Insn *insn = &tr->insns.items[jump->index];
        int32_t distance = (int32_t)((jump->label->index - jump->index) * sizeof(Insn));
        SwitchTable *table = FROM_LOW(SwitchTable, insn->x);
        *(tr->info.items[jump->index].op == RC_SWITCH ? &table->words[table->count + jump->edge] : &insn->y) = distance;
    }
    for (uint32_t i = 0; i < tr->insns.count; i++)
        if (tr->info.items[i].op == RC_OPERANDS)
            ((CallOperands *)&tr->insns.items[i])->frame_offset = tr->slot_count + FRAME_HEADER_SLOTS;

    RegisterCode *code = class_alloc(tr->method->owner, sizeof *code + tr->insns.count * sizeof(Insn));
    memcpy(code->insns, tr->insns.items, tr->insns.count * sizeof(Insn));
    code->owner = tr->method->owner;
    code->insn_count = tr->insns.count;
    code->info = class_copy(tr->method->owner, tr->info.items, tr->info.count * sizeof(InsnInfo));
    code->slot_count = tr->slot_count;
    code->exception_slot = tr->first_home;
    code->catch_count = tr->catches.count;
    code->catches = catches_finish(tr);
    handlers_choose(code, 0, code->insn_count, false);
    return code;
}

static RegisterCode *translate(Method *method)
{
    SCOPED_ARENA(arena);
    Translator *tr = &(Translator){.arena = &arena, .method = method, .bytecode = method->bytecode};
    tr->marks = ARENA_NEW(&arena, uint8_t, method->bytecode_length + 1);
    tr->labels = tr->subroutines = (Table){.arena = &arena};
    tr->freezes_fields = method_freezes_fields(method);
    tr->sweep = handler_sweep_new(&arena, method);
    tr->open_catches = ARENA_NEW(&arena, uint32_t, method->exception_count);
    assign_slots(tr);
    mark_targets(tr);
    translate_prologue(tr);
    uint32_t body_start = tr->insns.count;
    translator_label(tr, context_new(tr, NULL, 0, 0), 0, NULL, 0);
    while (tr->waiting.count) {
        Label *label = take_waiting(tr);
        if (!label->index)
            translate_from(tr, label);
        if (!is_within_limits(tr))
            return NULL;
    }
    if (tr->lock_slot != NO_SLOT)
        translate_unlocking_handler(tr, body_start);
    return finish(tr);
}

RegisterCode *register_code_of(Thread *t, Method *method)
{
    RegisterCode *code = atomic_load_explicit(&method->code, memory_order_acquire);
    if (code)
        return code;
    code = saved_code_of(method);
    if (!code && (code = translate(method)))
        saved_class_add_code(method, code);
    if (!code) {
        SCOPED_ARENA(arena);
        throw_new(t, JAVA_LANG("InternalError"),
                  "%s is beyond kiln's limits: %d frame slots, and %d instructions with its subroutines copied",
                  method_external_name(&arena, method), MAX_METHOD_SLOTS, MAX_PARTS);
        return NULL;
    }
    pthread_mutex_lock(&quicken_lock);
    if (!method->code) {
        method->frame_slots = code->slot_count;
        method->code = code;
    }
    pthread_mutex_unlock(&quicken_lock);
    return method->code;
}
