/* The call from Java code into a JNI function. The handle of an argument is just the address of its slot. */
#include "runtime/foreign/transition.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "vm/interp/handlers/adapters.h"

NativeBinding **jni_bindings;

/* C leaves the upper bits of a narrow result undefined. */
INLINE Value java_result(Value raw, Kind kind)
{
    if (LIKELY(kind == KIND_REF))
        return (Value){.ref = jni_object((jobject)(uintptr_t)raw.bits)};
    return LIKELY(kind == KIND_BOOLEAN) ? (Value){.bits = (uint8_t)raw.bits != 0} : value_load(&raw, kind);
}

/* Returns the top of the local handles. A call begins only if none is deleted and no exception is set aside. */
INLINE Object **begin_call(void *low_end)
{
    Object **top = self->jni->locals.at.top;
    enter_native(self, low_end);
    return top;
}

INLINE Value end_call(const Method *method, bool converts_result, Object **outer_top, Value result)
{
    leave_native(self);
    if (UNLIKELY(self->jni->exception != NULL)) {
        native_runtime.throw_object(self, self->jni->exception);
        self->jni->exception = NULL;
    } else if (converts_result) {
        result = java_result(result, method->result_kind);
    }
    JniThread *jni = self->jni;
    if (UNLIKELY(jni->locals.at.top != outer_top)) {
        jni->locals.at = (PoolPosition){.top = outer_top};
        while (jni->frames.count && VEC_LAST(jni->frames).depth >= self->stack.calls_from_c)
            jni->frames.count--;
    }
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
    Object **top = begin_call(low_end);
    return end_call(method, binding->converts_result, top,
                    c_call(&binding->shape, function_of(binding), values, results));
}

/* Not inlined, so that the collector scans all of its caller's frame. */
__attribute__((noinline)) static Value call_on_slots(const Method *method, Value *fp)
{
    Value values[VALUE_FIRST_ARGUMENT + method->arg_count];
    for (uint32_t i = 0; i < method->arg_count; i++)
        values[value_of_argument(i)].bits =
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

/* The work of a register entry around `call`, which has `frame`, `binding` and the arguments as `a`. */
#define ENTRY_BODY(call)                                                                     \
    if (UNLIKELY((uintptr_t)self->jni->locals.at.deleted | (uintptr_t)self->jni->exception)) \
        return hidden_from_gcc(call_interpreter)(method, a0, a1, a2, a3, a4);                \
    const NativeBinding *binding = binding_of(method);                                       \
    const uint64_t a[] = {a0, a1, a2, a3, a4};                                               \
    NativeCallFrame frame;                                                                   \
    frame.record.caller = __builtin_frame_address(0);                                        \
    frame.record.return_address = (uintptr_t)method;                                         \
    self->stack.anchor.native_frame = &frame.record;                                         \
    Value result = call;                                                                     \
    self->stack.anchor.native_frame = NULL;                                                  \
    return result.bits
#define ENTRY_PARAMETERS Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4

INLINE Value call_with_many(NativeCallFrame *frame, const Method *method, const NativeBinding *binding,
                            const uint64_t *a)
{
    Value *values = self->overflow_args;
#pragma GCC unroll 5
    for (uint32_t i = 0; i < REGISTER_ARGUMENTS; i++)
        values[value_of_argument(i)].bits = a[i];
    uint32_t first = !method_is_static(method);
    if (first) {
        frame->receiver.bits = a[0];
        values[value_of_argument(0)].bits = (uintptr_t)&frame->receiver;
    }
    for (uint32_t i = first; binding->has_references && i < method->arg_count; i++)
        values[value_of_argument(i)] = passed(frame, binding, i - first, values[value_of_argument(i)].bits);
    return call_by_shape(method, binding, values, frame);
}

static uint64_t op_call_out_jni_many(ENTRY_PARAMETERS)
{
    ENTRY_BODY(call_with_many(&frame, method, binding, a));
}

typedef enum { TYPES_INTEGERS, TYPES_CONVERTED /* integers, but the result needs java_result */, TYPES_ANY } Types;

INLINE Value call_in_order(bool is_static, bool has_references, Types types, NativeCallFrame *frame,
                           const Method *method, const NativeBinding *binding, const uint64_t *a)
{
    if (!is_static)
        frame->receiver.bits = *a++;
    Value values[QUICK_INTEGERS] = {{(uintptr_t)&self->jni->environment},
                                    {is_static ? (uintptr_t)&method->owner->mirror : (uintptr_t)&frame->receiver}};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < IN_ORDER_ARGUMENTS; i++)
        values[2 + i] = has_references ? passed(frame, binding, i, a[i]) : (Value){a[i]};
    const CShape *shape = types == TYPES_ANY ? &binding->shape : &(CShape){.style = STYLE_INTEGERS};
    Object **top = begin_call(frame);
    Value result = c_call_in_order(shape, function_of(binding), 2, values);
    return end_call(method, types == TYPES_ANY ? binding->converts_result : types == TYPES_CONVERTED, top, result);
}

/* Short calls have entries that make few decisions. */
#define FOR_EACH_TYPES(X, is_static, has_references) \
    X(is_static, has_references, TYPES_INTEGERS)     \
    X(is_static, has_references, TYPES_CONVERTED) X(is_static, has_references, TYPES_ANY)
#define FOR_EACH_SHORT_CALL(X) \
    FOR_EACH_TYPES(X, 0, 0) FOR_EACH_TYPES(X, 0, 1) FOR_EACH_TYPES(X, 1, 0) FOR_EACH_TYPES(X, 1, 1)
#define ENTRY_NAME(is_static, has_references, types) op_call_out_jni_##is_static##_##has_references##_##types
#define AS_ENTRY(is_static, has_references, types)                                               \
    static uint64_t ENTRY_NAME(is_static, has_references, types)(ENTRY_PARAMETERS)               \
    {                                                                                            \
        ENTRY_BODY(call_in_order(is_static, has_references, types, &frame, method, binding, a)); \
    }
FOR_EACH_SHORT_CALL(AS_ENTRY)

static RegisterEntry *entry_for(const Method *method, const NativeBinding *binding)
{
    if (method->arg_count - !method_is_static(method) > IN_ORDER_ARGUMENTS)
        return op_call_out_jni_many;
    Types needed = binding->shape.style != STYLE_INTEGERS ? TYPES_ANY
                   : binding->converts_result             ? TYPES_CONVERTED
                                                          : TYPES_INTEGERS;
#define AS_CHOICE(is_static, with_references, types)                                                                  \
    if (method_is_static(method) == (is_static) && binding->has_references == (with_references) && needed == (types)) \
        return ENTRY_NAME(is_static, with_references, types);
    FOR_EACH_SHORT_CALL(AS_CHOICE)
    __builtin_unreachable();
}

uint64_t op_call_out_jni_registers(ENTRY_PARAMETERS)
{
    RegisterEntry *chosen = entry_for(method, binding_of(method));
    uintptr_t expected = (uintptr_t)op_call_out_jni_registers; /* unless the method has been unbound meanwhile */
    atomic_compare_exchange_strong(&method->register_entry, &expected, (uintptr_t)chosen);
    return hidden_from_gcc(chosen)(method, a0, a1, a2, a3, a4);
}
