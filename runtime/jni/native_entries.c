/* The call from Java code into a JNI function. The handle of an argument is just the address of its slot. */
#include "runtime/foreign/transition.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "vm/interp/handlers/adapters.h"

NativeBinding **binding_blocks[MAX_BINDING_BLOCKS];

/* C leaves the upper bits of a narrow result undefined. */
INLINE Value java_result(Value raw, Kind kind)
{
    if (LIKELY(kind == KIND_REF))
        return (Value){.ref = jni_object((jobject)(uintptr_t)raw.bits)};
    return LIKELY(kind == KIND_BOOLEAN) ? (Value){.bits = (uint8_t)raw.bits != 0} : value_load(&raw, kind);
}

/* How far the thread's local handles go. */
typedef struct {
    Object **top;
    uint32_t frame_count;
} LocalsMark;

/* A call begins only with none of these, and leaves none. */
INLINE bool has_leftovers(const JniThread *jni)
{
    return (uintptr_t)jni->locals.at.deleted | (uintptr_t)jni->exception;
}

INLINE LocalsMark begin_call(void *low_end)
{
    LocalsMark mark = {self->jni->locals.at.top, self->jni->frames.count};
    enter_native(self, low_end);
    return mark;
}

INLINE Value end_call(const Method *method, const NativeBinding *binding, LocalsMark mark, Value result)
{
    leave_native(self);
    JniThread *jni = self->jni;
    if (UNLIKELY(jni->exception != NULL)) {
        native_runtime.throw_object(self, jni->exception);
        jni->exception = NULL;
    } else if (UNLIKELY(binding->converts_result)) {
        result = java_result(result, method->result_kind);
    }
    jni->locals.at.top = mark.top;
    jni->locals.at.deleted = NULL;
    jni->frames.count = mark.frame_count;
    return result;
}

INLINE void *function_of(const NativeBinding *binding)
{
    return atomic_load_explicit(&binding->function, memory_order_relaxed);
}

/* The arguments among the values are ready. */
INLINE Value call_by_shape(const Method *method, const NativeBinding *binding, Value *values, void *low_end)
{
    Value results[RESULT_COUNT];
    values[VALUE_ENVIRONMENT].bits = (uintptr_t)&self->jni->environment;
    values[VALUE_CLASS].bits = (uintptr_t)&method->owner->mirror;
    LocalsMark mark = begin_call(low_end);
    return end_call(method, binding, mark, c_call(&binding->shape, function_of(binding), values, results));
}

/* Not inlined, so that the collector scans all of its caller's frame. */
__attribute__((noinline)) static Value call_on_slots(const Method *method, Value *fp)
{
    Value values[VALUE_FIRST_ARGUMENT + method->arg_count];
    for (uint32_t i = 0; i < method->arg_count; i++)
        values[VALUE_FIRST_ARGUMENT + i].bits =
            method->arg_kinds[i] == KIND_REF && fp[i].ref ? (uintptr_t)&fp[i] : fp[i].bits;
    return call_by_shape(method, binding_of(method), values, __builtin_frame_address(0));
}

uint64_t op_call_out_jni(const Insn *ip, Value *fp)
{
    set_anchor(ip, fp);
    const Method *method = frame_method(fp);
    Object *lock = !(method->access & ACC_SYNCHRONIZED) ? NULL
                   : method_is_static(method)           ? method->owner->mirror
                                                        : fp[0].ref;
    if (lock)
        native_runtime.monitor_enter(self, lock);
    Object **outer_deleted = self->jni->locals.at.deleted, *outer_exception = self->jni->exception;
    self->jni->locals.at.deleted = NULL;
    self->jni->exception = NULL;
    Value result = call_on_slots(method, fp);
    self->jni->locals.at.deleted = outer_deleted;
    self->jni->exception = outer_exception;
    if (lock)
        native_runtime.monitor_exit(self, lock);
    return UNLIKELY(self->exception) ? op_slow_unwind(ip, fp) : RETURN(result);
}

/* It takes the place of an interpreter frame (vm/interp/jni_entry.h). To find room for one takes a chain of loads, and
 * the next call would have to wait for stores whose addresses come that late. */
typedef struct {
    NativeFrame record;
    Value receiver, slots[MOST_REGISTER_JNI_ARGUMENTS];
} NativeCallFrame;

/* What C gets for an argument, not counting the receiver. */
INLINE Value passed(NativeCallFrame *frame, const NativeBinding *binding, uint32_t number, uint64_t bits)
{
    frame->slots[number].bits = bits;
    bool is_object = __builtin_expect_with_probability((bits & binding->reference_masks[number]) != 0, true, 0.5);
    return (Value){is_object ? (uintptr_t)&frame->slots[number] : bits};
}

INLINE Value call_in_order(NativeCallFrame *frame, const Method *method, const NativeBinding *binding,
                           const uint64_t *a)
{
    Value values[QUICK_INTEGERS] = {
        {(uintptr_t)&self->jni->environment}, {(uintptr_t)&method->owner->mirror}, {a[0]}, {a[1]}, {a[2]}, {a[3]}};
    if (UNLIKELY(!binding->is_static)) {
        frame->receiver.bits = a[0];
        values[1].bits = (uintptr_t)&frame->receiver;
#pragma GCC unroll 4
        for (uint32_t i = 0; i < IN_ORDER_ARGUMENTS; i++)
            values[2 + i].bits = a[1 + i];
    }
    if (UNLIKELY(binding->has_references)) {
#pragma GCC unroll 4
        for (uint32_t i = 0; i < IN_ORDER_ARGUMENTS; i++)
            values[2 + i] = passed(frame, binding, i, values[2 + i].bits);
    }
    LocalsMark mark = begin_call(frame);
    return end_call(method, binding, mark, c_call_in_order(&binding->shape, function_of(binding), 2, values));
}

/* Not inlined, as the short calls would pay for the registers that it takes. */
__attribute__((noinline)) static Value call_with_many(NativeCallFrame *frame, const Method *method, Value *values)
{
    const NativeBinding *binding = binding_of(method);
    Value *args = values + VALUE_FIRST_ARGUMENT;
    if (!binding->is_static) {
        frame->receiver = *args;
        args++->bits = (uintptr_t)&frame->receiver;
    }
    for (uint32_t i = 0; binding->has_references && args + i < values + VALUE_FIRST_ARGUMENT + method->arg_count; i++)
        args[i] = passed(frame, binding, i, args[i].bits);
    return call_by_shape(method, binding, values, frame);
}

/* It goes on to the interpreter by a jump, or the stack walk would stop at this frame; the build checks that. */
uint64_t op_call_out_jni_registers(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    if (UNLIKELY(has_leftovers(self->jni))) {
        RegisterEntry *slow = call_interpreter;
        __asm__("" : "+r"(slow));
        return slow(method, a0, a1, a2, a3, a4);
    }
    const NativeBinding *binding = binding_of(method);
    NativeCallFrame frame;
    frame.record.caller = __builtin_frame_address(0);
    frame.record.return_address = (uintptr_t)method;
    self->stack.anchor.native_frame = &frame.record;
    Value values[VALUE_FIRST_ARGUMENT + MOST_REGISTER_JNI_ARGUMENTS], result;
    if (LIKELY(binding->is_in_order)) {
        result = call_in_order(&frame, method, binding, (const uint64_t[]){a0, a1, a2, a3, a4});
    } else {
        spill_arguments(method, values + VALUE_FIRST_ARGUMENT, a0, a1, a2, a3, a4, true);
        result = call_with_many(&frame, method, values);
    }
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}
