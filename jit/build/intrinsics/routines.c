/* Calls of routines (vm/interp/routine.h), and what follows when one refuses. */
#include "jit/build/intrinsics/intrinsic.h"
#include "vm/classfile/descriptor.h"
#include "vm/interp/routine.h"

#define SUCCESS_PROBABILITY 0.7F /* at a call that has failed before */

Node *call_method(const Site *site)
{
    Method *method = site->method;
    Block *block = site->b->path.block;
    InlineVerdict verdict = block ? inline_verdict(site->b, method, site->args, block->frequency) : (InlineVerdict){0};
    if (verdict.inlines)
        return build_inlined(site->b, method, site->args, verdict);
    RefType type = declared_type(method->owner, descriptor_result(method->descriptor->text));
    return emit_call(site->b, NODE(CALL, site->type, .method = method, .ref_type = type), method->arg_count,
                     site->args);
}

bool gives_or_calls(Site *site, Node *before, Node *succeeded, Node *result)
{
    Builder *b = site->b;
    if (may_guard(site)) {
        Node *after = b->path.resume_state;
        b->path.resume_state = before;
        guard(site, succeeded);
        b->path.resume_state = after;
        return gives(site, result);
    }
    Join join = {0};
    Path failed = path_split(b, succeeded, SUCCESS_PROBABILITY);
    join_arrive_with(b, &join, result);
    b->path = failed;
    join_arrive_with(b, &join, call_method(site));
    return gives(site, join_merge_value(b, &join, site->type));
}

static Node *result_from(const Site *site, Node *bits)
{
    if (site->type != TYPE_REF)
        return site->type == TYPE_VOID ? NULL : emit_convert(site->b, site->type, bits);
    Node **last = &site->args[site->method->arg_count - 1];
    while ((*last)->type != TYPE_REF)
        last--;
    return *last;
}

bool call_routine(Site *site)
{
    static const IrOp ops[] = {[ROUTINE_COMPUTES] = IR_COMPUTE, [ROUTINE_SCANS] = IR_SCAN, [ROUTINE_FILLS] = IR_FILL};
    Builder *b = site->b;
    uint32_t number = routine_find(site->method);
    if (!number)
        return false;
    const Routine *routine = routine_at(number);
    Node call = {.op = ops[routine->effect], .type = site->type, .kind = routine->filled, .number = number};
    if (routine->never_refuses)
        return gives(site, emit(b, &call, site->method->arg_count, site->args));
    Node *before = state_to_resume(b);
    call.type = TYPE_I64;
    Node *bits = emit(b, &call, site->method->arg_count, site->args);
    Node *succeeded = emit_compare(b, bits, CONDITION_NE, graph_constant(b->graph, TYPE_I64, (int64_t)REFUSED));
    return gives_or_calls(site, before, succeeded, result_from(site, bits));
}
