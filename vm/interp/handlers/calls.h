/* The interpreter's calls. Tier 2 puts its own together from smaller stencils. */
#ifndef KILN_HANDLERS_CALLS_H
#define KILN_HANDLERS_CALLS_H
#include "vm/interp/handlers/control.h"
#include "vm/interp/handlers/objects.h"

/* Does the work of the callee's ENTER too, which saves one dispatch in eight. */
INLINE uint64_t enter_method(Method *method, Value *fp)
{
    frame_header(fp)->method = LOW(method);
    const Insn *ip = slot_entry_of(method);
    if (UNLIKELY(ip->handler != LOW(op_enter)))
        return dispatch(ip, fp);
    COUNT_CALL(method);
    return dispatch(ip + 1, fp);
}

INLINE uint64_t call(const Insn *ip, Value *fp, uint32_t how, uint32_t count, bool is_profiling)
{
    const CallOperands *operands = insn_call(ip);
    Method *callee = FROM_LOW(Method, X);
    if (how == VARIANT_VIRTUAL || how == VARIANT_INTERFACE) {
        const Object *receiver = B.ref;
        SLOW_UNLESS(receiver);
        if (is_profiling)
            profile_record_type(CELL, receiver);
        if (how == VARIANT_VIRTUAL)
            callee = FROM_LOW(Method, object_class(receiver)->vtable[(uint32_t)X]);
        else
            SLOW_UNLESS(callee = probe_interface_method(receiver, X));
    } else if (count > 0) {
        SLOW_UNLESS(B.bits || method_is_static(callee));
    }

    Value *callee_fp = fp + operands->frame_offset;
    if (count > 0)
        callee_fp[0] = B;
    if (count > 1)
        callee_fp[1] = C;
    if (count > 2)
        callee_fp[2] = D;
    if (count == MANY_ARGUMENTS)
        for (uint32_t i = 3; i < operands->count; i++)
            callee_fp[i] = fp[call_operands(operands)[i].slot];
    if (how == VARIANT_APPENDIX)
        callee_fp[operands->count].ref = ref_decode(operands->appendix);
    if (is_profiling)
        profile_record_arguments(CELL, operands, callee_fp);
    frame_link(callee_fp, fp, ip);
    return enter_method(callee, callee_fp);
}

#define CALL_HANDLERS(count)                                                          \
    PROFILED_HANDLER(call_direct_##count, CALL, NONE, VARIANT_DIRECT + (count))       \
    {                                                                                 \
        return call(ip, fp, VARIANT_DIRECT, count, is_profiling);                     \
    }                                                                                 \
    PROFILED_HANDLER(call_virtual_##count, CALL, NONE, VARIANT_VIRTUAL + (count))     \
    {                                                                                 \
        return call(ip, fp, VARIANT_VIRTUAL, count, is_profiling);                    \
    }                                                                                 \
    PROFILED_HANDLER(call_interface_##count, CALL, NONE, VARIANT_INTERFACE + (count)) \
    {                                                                                 \
        return call(ip, fp, VARIANT_INTERFACE, count, is_profiling);                  \
    }

HANDLER(call_direct_0, CALL, NONE, VARIANT_DIRECT)
{
    return call(ip, fp, VARIANT_DIRECT, 0, false);
}
CALL_HANDLERS(1)
CALL_HANDLERS(2)
CALL_HANDLERS(3)
CALL_HANDLERS(MANY_ARGUMENTS)

HANDLER(call_with_appendix, CALL, NONE, VARIANT_APPENDIX)
{
    return call(ip, fp, VARIANT_APPENDIX, MANY_ARGUMENTS, false);
}

#define GETTER_HANDLER(kind)                                \
    HANDLER(call_getter_##kind, CALL, kind, VARIANT_GETTER) \
    {                                                       \
        SLOW_IF_B_IS_NULL();                                \
        A = value_load((char *)B.ref + X_LOW, KIND_##kind); \
        return dispatch(ip + 2, fp);                        \
    }
FOR_EACH_FIELD_KIND(GETTER_HANDLER)

/* The method-handle primitives hand their frame to their target; a trailing MemberName just stays behind in it. */

INLINE Method *member_target(const Object *member)
{
    return FROM_LOW(Method, OBJECT_FIELD(Low, object_get_ref(member, low_runtime.member_method_offset),
                                         low_runtime.vmtarget_offset));
}

INLINE Method *trailing_member_target(const Value *fp)
{
    return member_target(fp[frame_method(fp)->arg_count - 1].ref);
}

uint64_t op_invoke_basic(UNUSED const Insn *ip, Value *fp)
{
    const Object *form = object_get_ref(fp[0].ref, low_runtime.form_offset);
    return enter_method(member_target(object_get_ref(form, low_runtime.vmentry_offset)), fp);
}

uint64_t op_link_to_direct(const Insn *ip, Value *fp)
{
    Method *target = trailing_member_target(fp);
    return LIKELY(fp[0].bits || method_is_static(target)) ? enter_method(target, fp) : op_slow_enter(ip, fp);
}

uint64_t op_link_to_selected(const Insn *ip, Value *fp)
{
    const Method *resolved = trailing_member_target(fp);
    const Object *receiver = fp[0].ref;
    if (UNLIKELY(!receiver))
        return op_slow_enter(ip, fp);
    Method *target = resolved->vtable_index == NO_VTABLE_INDEX
                         ? probe_interface_method(receiver, LOW(resolved))
                         : FROM_LOW(Method, object_class(receiver)->vtable[resolved->vtable_index]);
    return LIKELY(target) ? enter_method(target, fp) : op_slow_enter(ip, fp);
}
#endif
