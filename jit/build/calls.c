/* Calls: finds the target by the receiver's type, the class hierarchy or the profile, and inlines it if it should. */
#include "jit/build/builder.h"
#include "vm/classfile/descriptor.h"
#include "vm/flags/compile_commands.h"
#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/dynamic.h"
#include "vm/link/known.h"

/* A receiver class with this share of a call that has others is worth a test of its own. */
#define MIN_RECEIVER_SHARE 0.3F
enum { MIN_CALLS_TO_SPECULATE = 20 };

static Node *call_selected(Builder *b, Method *resolved, Node **args, const ProfileCell *cell);

void assume(Builder *b, AssumptionKind kind, void *subject, Object *target)
{
    VEC_EACH(assumption, b->c->assumptions)
        if (assumption->subject == subject && assumption->target == target)
            return;
    VEC_PUSH(b->arena, b->c->assumptions, (Assumption){.kind = kind, .subject = subject, .target = target});
}

/* The code dies with any class that is among the graph's constants. */
static void depend_on(Builder *b, Class *c)
{
    graph_class(b->graph, c);
}

static void note_decision(Builder *b, const Method *callee, InlineVerdict verdict)
{
    const Scope *scope = b->scope;
    VEC_PUSH(b->arena, b->c->decisions,
             (InlineDecision){callee, verdict.reason, scope->code->info[scope->index].bci, scope->level + 1,
                              verdict.inlines});
}

static Node *emit_invoke(Builder *b, IrOp op, Method *method, Node **args)
{
    RefType type = declared_type(method->owner, descriptor_result(method->descriptor->text));
    return emit_call(b, &(Node){.op = op, .type = ir_type_of(method->result_kind), .method = method, .ref_type = type},
                     method->arg_count, args);
}

static Method *member_target(const Object *member)
{
    return dynamic_resolved_method(object_get_ref(member, offsets.MemberName_method));
}

/* The target of a method-handle primitive whose handle or member is a constant; otherwise NULL. */
static Method *linker_target(const Method *linker, Node **args)
{
    if (linker->linker == LINKER_INVOKE_BASIC) {
        const Object *handle = node_object(args[0]);
        const Object *member =
            handle ? object_get_ref(object_get_ref(handle, offsets.MethodHandle_form), offsets.LambdaForm_vmentry)
                   : NULL;
        return member ? member_target(member) : NULL;
    }
    const Object *member = linker->linker == LINKER_TO_NATIVE ? NULL : node_object(args[linker->arg_count - 1]);
    return member ? member_target(member) : NULL;
}

static bool is_blackhole(const Method *method)
{
    return method_is_static(method) && method->bytecode_length == 1 && method->result_kind == KIND_VOID &&
           compile_command_matches(COMMAND_BLACKHOLE, method);
}

/* The receiver, if there is one, has been checked. */
static Node *call_direct(Builder *b, Method *callee, Node **args)
{
    if (!b->path.block)
        return emit(b, NODE(CALL, ir_type_of(callee->result_kind), ), 0, NULL);
    Method *target = callee->linker && b->c->tier == 4 ? linker_target(callee, args) : NULL;
    if (target) {
        if (!method_is_static(target))
            emit_null_check(b, args[0]);
        bool selects = callee->linker == LINKER_TO_VIRTUAL || callee->linker == LINKER_TO_INTERFACE;
        return selects ? call_selected(b, target, args, NULL) : call_direct(b, target, args);
    }
    depend_on(b, callee->owner);
    Node *result = NULL;
    if (build_intrinsic(b, callee, args, &result)) {
        note_decision(b, callee, (InlineVerdict){true, "intrinsic"});
        return result;
    }
    if (is_blackhole(callee)) {
        note_decision(b, callee, (InlineVerdict){true, "blackhole"});
        for (uint32_t i = 0; i < callee->arg_count; i++)
            EMIT_NODE(b, NODE(BLACKHOLE, TYPE_VOID, ), args[i]);
        return NULL;
    }
    InlineVerdict verdict = inline_verdict(b, callee, b->path.block->frequency);
    note_decision(b, callee, verdict);
    if (verdict.inlines && method_getter_field(callee)) /* it may never have been translated */
        return build_get_field(b, method_getter_field(callee), args[0]);
    return verdict.inlines ? build_method(b, callee, args) : emit_invoke(b, IR_CALL, callee, args);
}

/* What every receiver must select, given its type and the classes loaded so far; otherwise NULL. */
static Method *only_target(Builder *b, Method *resolved, Node *receiver)
{
    RefType type = simplify_type(b->simplifier, b->path.block, receiver);
    Class *bound = type.klass && !class_is_interface(type.klass) && class_is_subtype(type.klass, resolved->owner)
                       ? type.klass
                       : resolved->owner;
    if (type.is_exact && bound == type.klass)
        return method_select_quietly(bound, resolved);
    if (class_is_interface(bound))
        return NULL;
    Method *target = resolved->vtable_index == NO_VTABLE_INDEX
                         ? method_select_quietly(bound, resolved)
                         : FROM_LOW(Method, bound->vtable[resolved->vtable_index]);
    bool is_concrete = target && !(target->access & ACC_ABSTRACT) && !class_is_interface(target->owner);
    if (is_concrete && method_is_statically_bound(target))
        return target;
    if (b->c->tier != 4)
        return NULL;
    if (is_concrete && !(target->flags & METHOD_OVERRIDDEN)) {
        assume(b, ASSUME_NOT_OVERRIDDEN, target, NULL);
        return target;
    }
    Class *only = bound->concrete_count == 1 ? bound->concrete_class : NULL;
    target = only ? method_select_quietly(only, resolved) : NULL;
    if (target) {
        assume(b, ASSUME_ONE_CONCRETE, bound, NULL);
        depend_on(b, only);
    }
    return target;
}

typedef struct {
    Class *klass;
    Method *target;
    float share;
} Receiver;

/* Fills in the profiled classes that are worth a test, commonest first, and says whether no other was seen. */
static uint32_t likely_receivers(Builder *b, Method *resolved, const ProfileCell *live_cell, Receiver *receivers,
                                 bool *are_all)
{
    ProfileCell cell = *live_cell;
    uint32_t total = cell.class_counts[0] + cell.class_counts[1] + cell.other_count, count = 0;
    *are_all = !cell.other_count && total >= MIN_CALLS_TO_SPECULATE && may_speculate_here(b, REASON_TYPE_PROFILE);
    for (uint32_t rank = 0; rank < PROFILED_CLASSES; rank++) {
        uint32_t i = rank ^ (cell.class_counts[1] > cell.class_counts[0]);
        if (!cell.class_counts[i] || !cell.classes[i])
            continue;
        Receiver receiver = {FROM_LOW(Class, cell.classes[i]), NULL, (float)cell.class_counts[i] / (float)total};
        receiver.target =
            class_is_subtype(receiver.klass, resolved->owner) ? method_select_quietly(receiver.klass, resolved) : NULL;
        bool pays = receiver.target && (cell.other_count == 0 || receiver.share >= MIN_RECEIVER_SHARE) &&
                    (has_intrinsic(receiver.target) ||
                     inline_verdict(b, receiver.target, b->path.block->frequency * receiver.share).inlines);
        if (pays)
            receivers[count++] = receiver;
        *are_all &= pays;
    }
    return count;
}

static Node *call_selected(Builder *b, Method *resolved, Node **args, const ProfileCell *cell)
{
    Method *target = b->path.block ? only_target(b, resolved, args[0]) : resolved;
    if (target)
        return call_direct(b, target, args);

    depend_on(b, resolved->owner);
    Receiver receivers[PROFILED_CLASSES];
    bool are_all = false;
    uint32_t count = cell ? likely_receivers(b, resolved, cell, receivers, &are_all) : 0;
    Join join = {0};
    float remaining = 1;
    for (uint32_t i = 0; i < count; i++) {
        Node *matches =
            emit_compare(b, emit_class_of(b, args[0]), CONDITION_EQ, graph_class(b->graph, receivers[i].klass));
        Path others = {0};
        if (are_all && i == count - 1)
            emit_guard(b, matches, true, REASON_TYPE_PROFILE);
        else
            others = path_split(b, matches, receivers[i].share / (remaining + 0.001F));
        remaining -= receivers[i].share;
        join_arrive_with(b, &join, call_direct(b, receivers[i].target, args));
        b->path = others;
    }
    if (b->path.block) {
        note_decision(b, resolved, (InlineVerdict){false, "virtual call"});
        join_arrive_with(b, &join, emit_invoke(b, IR_CALL_VIRTUAL, resolved, args));
    }
    return join_merge_value(b, &join, ir_type_of(resolved->result_kind));
}

Node *build_call(Builder *b, const Insn *insn, const InsnInfo *info)
{
    const Scope *scope = b->scope;
    const CallOperands *call = insn_call(insn);
    Method *callee = FROM_LOW(Method, call->method);
    Node **args = ARENA_NEW(b->arena, Node *, call->count + 1);
    for (uint32_t i = 0; i < call->count; i++)
        args[i] = scope->slots[call_operands(call)[i].slot];
    args[call->count] = graph_object(b->graph, ref_decode(call->appendix));
    if (!method_is_static(callee))
        emit_null_check(b, args[0]);
    if (info->variant < VARIANT_VIRTUAL || info->variant >= VARIANT_APPENDIX)
        return call_direct(b, callee, args);
    if (b->c->collects_profile && profile_exists(scope->method))
        EMIT_NODE(b, NODE(PROFILE_TYPE, TYPE_VOID, .method = scope->method, .number = scope->index), args[0]);
    return call_selected(b, callee, args, current_cell(b));
}
