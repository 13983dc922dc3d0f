/* The call from Java code into a JNI function. The handle of an argument is just the address of its slot. */
#include "runtime/foreign/transition.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "vm/interp/handlers/adapters.h"

NativeBinding **binding_blocks[MAX_BINDING_BLOCKS];

/* C leaves the upper bits of a narrow result undefined. */
INLINE Value java_result(Value raw, Kind kind)
{
    if (kind == KIND_REF)
        return (Value){.ref = jni_object((jobject)(uintptr_t)raw.bits)};
    return kind == KIND_BOOLEAN ? (Value){.bits = (uint8_t)raw.bits != 0} : value_load(&raw, kind);
}

/* The arguments among the values are ready, and the collector scans the stack from `outer_exception` up. */
INLINE Value call_function(const Method *method, const NativeBinding *binding, Value *values, Object **outer_exception)
{
    JniThread *jni = self->jni;
    values[VALUE_ENVIRONMENT].bits = (uintptr_t)&jni->environment;
    values[VALUE_CLASS].bits = (uintptr_t)&method->owner->mirror;
    Object **outer_top = jni->locals.at.top, **outer_deleted = jni->locals.at.deleted;
    uint32_t outer_frame_count = jni->frames.count;
    jni->locals.at.deleted = NULL;
    *outer_exception = NULL;
    if (UNLIKELY(jni->exception != NULL)) {
        *outer_exception = jni->exception;
        jni->exception = NULL;
    }

    Value results[RESULT_COUNT];
    enter_native(self, (void *)outer_exception);
    void *function = atomic_load_explicit(&binding->function, memory_order_relaxed);
    Value result = c_call(&binding->shape, function, values, results);
    leave_native(self);

    jni = self->jni;
    if (UNLIKELY(jni->exception != NULL)) {
        native_runtime.throw_object(self, jni->exception);
        jni->exception = NULL;
    } else if (binding->converts_result) {
        result = java_result(result, method->result_kind);
    }
    if (UNLIKELY(*outer_exception != NULL))
        jni->exception = *outer_exception;
    jni->locals.at.top = outer_top;
    jni->locals.at.deleted = outer_deleted;
    jni->frames.count = outer_frame_count;
    return result;
}

/* Not inlined, so that the collector scans all of its caller's frame. */
__attribute__((noinline)) static Value call_on_slots(const Method *method, Value *fp)
{
    Value values[VALUE_FIRST_ARGUMENT + method->arg_count];
    for (uint32_t i = 0; i < method->arg_count; i++)
        values[VALUE_FIRST_ARGUMENT + i].bits =
            method->arg_kinds[i] == KIND_REF && fp[i].ref ? (uintptr_t)&fp[i] : fp[i].bits;
    Object *outer_exception;
    return call_function(method, binding_of(method), values, &outer_exception);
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
    Value result = call_on_slots(method, fp);
    if (lock)
        native_runtime.monitor_exit(self, lock);
    return UNLIKELY(self->exception) ? op_slow_unwind(ip, fp) : RETURN(result);
}

/* It takes the place of an interpreter frame. To find room for one takes a chain of loads, and the next call has to
 * wait for stores whose addresses come late. What earlier calls have left here would keep objects alive, so it is
 * small.
 */
typedef struct {
    Object *outer_exception;
    NativeFrame record; /* names the method; see is_method_record */
    Value slots[MOST_REGISTER_JNI_ARGUMENTS];
    Value values[VALUE_FIRST_ARGUMENT + MOST_REGISTER_JNI_ARGUMENTS];
} QuickFrame;

INLINE void pass_argument(QuickFrame *frame, uint32_t reference_mask, uint32_t index, uint64_t bits)
{
    if (reference_mask >> index & 1 && bits) {
        frame->slots[index].bits = bits;
        bits = (uintptr_t)&frame->slots[index];
    }
    frame->values[VALUE_FIRST_ARGUMENT + index].bits = bits;
}

INLINE void pass_arguments(QuickFrame *frame, uint32_t reference_mask, const uint64_t first[REGISTER_ARGUMENTS])
{
#pragma GCC unroll 5
    for (uint32_t i = 0; i < REGISTER_ARGUMENTS; i++)
        pass_argument(frame, reference_mask, i, first[i]);
}

uint64_t jni_from_compiled(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    const NativeBinding *binding = binding_of(method);
    uint32_t mask = binding->reference_mask;
    QuickFrame frame;
    if (LIKELY(!mask))
        pass_arguments(&frame, 0, (uint64_t[]){a0, a1, a2, a3, a4});
    else
        pass_arguments(&frame, mask, (uint64_t[]){a0, a1, a2, a3, a4});
    for (uint32_t i = REGISTER_ARGUMENTS; UNLIKELY(i < method->arg_count); i++)
        pass_argument(&frame, mask, i, self->overflow_args[i - REGISTER_ARGUMENTS].bits);
    frame.record.caller = __builtin_frame_address(0);
    frame.record.return_address = (uintptr_t)method;
    self->stack.anchor.native_frame = &frame.record;
    Value result = call_function(method, binding, frame.values, &frame.outer_exception);
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}
