/* Handlers that enter and leave methods. */
#ifndef KILN_HANDLERS_CALLS_H
#define KILN_HANDLERS_CALLS_H
#include "vm/interp/handlers/handler.h"

INLINE uint64_t count_call(const Insn *ip, Value *fp, Method *method)
{
    SLOW_UNLESS(--method->call_countdown >= 0 && fp <= self->stack.slot_limit && !self_poll());
    return dispatch(ip + 1, fp);
}

HANDLER(enter, ENTER, NONE, VARIANT_PLAIN)
{
    return count_call(ip, fp, frame_method(fp));
}

/* Does the work of the callee's ENTER too, which saves one dispatch in eight. */
INLINE uint64_t enter_method(Method *method, Value *fp)
{
    frame_header(fp)->method = LOW(method);
    const Insn *entry = atomic_load_explicit(&method->slot_entry, memory_order_acquire);
    return LIKELY(entry->handler == LOW(op_enter)) ? count_call(entry, fp, method) : dispatch(entry, fp);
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
    frame_header(callee_fp)->caller_fp = fp;
    frame_header(callee_fp)->call = LOW(ip);
    return enter_method(callee, callee_fp);
}

#define DIRECT_CALL_HANDLER(count)                                     \
    HANDLER(call_direct_##count, CALL, NONE, VARIANT_DIRECT + (count)) \
    {                                                                  \
        return call(ip, fp, VARIANT_DIRECT, count, false);             \
    }
#define CALL_HANDLERS(count)                                                          \
    DIRECT_CALL_HANDLER(count)                                                        \
    PROFILED_HANDLER(call_virtual_##count, CALL, NONE, VARIANT_VIRTUAL + (count))     \
    {                                                                                 \
        return call(ip, fp, VARIANT_VIRTUAL, count, is_profiling);                    \
    }                                                                                 \
    PROFILED_HANDLER(call_interface_##count, CALL, NONE, VARIANT_INTERFACE + (count)) \
    {                                                                                 \
        return call(ip, fp, VARIANT_INTERFACE, count, is_profiling);                  \
    }

DIRECT_CALL_HANDLER(0)
CALL_HANDLERS(1)
CALL_HANDLERS(2)
CALL_HANDLERS(3)
CALL_HANDLERS(MANY_ARGUMENTS)

HANDLER(call_with_appendix, CALL, NONE, VARIANT_APPENDIX)
{
    return call(ip, fp, VARIANT_APPENDIX, MANY_ARGUMENTS, false);
}

/* JVMS ireturn: a result is narrowed to its declared type. */
#define RETURN_HANDLER(name, kind, result)     \
    HANDLER(name, RETURN, kind, VARIANT_PLAIN) \
    {                                          \
        return return_value(fp, result);       \
    }
RETURN_HANDLER(return_value, NONE, A)
RETURN_HANDLER(return_void, VOID, int_value(0))
RETURN_HANDLER(return_boolean, BOOLEAN, int_value(A.i & 1))
RETURN_HANDLER(return_byte, BYTE, int_value((int8_t)A.i))
RETURN_HANDLER(return_char, CHAR, int_value((uint16_t)A.i))
RETURN_HANDLER(return_short, SHORT, int_value((int16_t)A.i))

HANDLER(return_freezing, RETURN, VOID, VARIANT_FREEZES)
{
    atomic_thread_fence(memory_order_release);
    return return_value(fp, int_value(0));
}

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
