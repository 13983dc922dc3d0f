/* The call from Java code into a JNI function. The handle of an argument is just the address of its slot. */
#include "runtime/foreign/transition.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/handles.h"
#include "vm/interp/handlers/adapters.h"

NativeBinding **jni_bindings;

/* C leaves the upper bits of a narrow result undefined. */
INLINE Value java_result(Value raw, Kind kind)
{
    if (kind == KIND_REF)
        return (Value){.ref = jni_object((jobject)(uintptr_t)raw.bits)};
    if (kind == KIND_BOOLEAN)
        return (Value){.bits = (uint8_t)raw.bits != 0};
    return kind == KIND_BYTE || kind == KIND_CHAR || kind == KIND_SHORT ? value_load(&raw, kind) : raw;
}

uint64_t jni_end_call(const Method *method, Object **outer_top, Value result)
{
    leave_native(self);
    JniThread *jni = self->jni;
    if (UNLIKELY(jni->exception != NULL)) {
        native_runtime.throw_object(self, jni->exception);
        jni->exception = NULL;
    } else {
        result = java_result(result, method->result_kind);
    }
    if (jni->locals.at.top != outer_top) {
        jni->locals.at = (PoolPosition){.top = outer_top};
        while (jni->frames.count && VEC_LAST(jni->frames).depth >= self->stack.calls_from_c)
            jni->frames.count--;
    }
    return result.bits;
}

/* A call begins only if no local handle is deleted and no exception is set aside. This is not inlined, so that the
 * collector scans all of its caller's frame. */
__attribute__((noinline)) static Value call_on_slots(const Method *method, Value *fp)
{
    const NativeBinding *binding = binding_of(method);
    Value values[VALUE_FIRST_ARGUMENT + method->arg_count], results[RESULT_COUNT];
    values[VALUE_ENVIRONMENT].bits = (uintptr_t)&self->jni->environment;
    values[VALUE_CLASS].bits = (uintptr_t)&method->owner->mirror;
    for (uint32_t i = 0; i < method->arg_count; i++)
        values[VALUE_FIRST_ARGUMENT + i].bits =
            method->arg_kinds[i] == KIND_REF && fp[i].ref ? (uintptr_t)&fp[i] : fp[i].bits;
    Object **top = self->jni->locals.at.top;
    enter_native(self, __builtin_frame_address(0));
    void *function = atomic_load_explicit(&binding->function, memory_order_relaxed);
    return (Value){jni_end_call(method, top, c_call(&binding->shape, function, values, results))};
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

uint64_t op_call_out_jni_registers(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    RegisterEntry *stub = native_runtime.jni_stub_for(method);
    uintptr_t expected = (uintptr_t)op_call_out_jni_registers; /* unless the method has been unbound meanwhile */
    atomic_compare_exchange_strong(&method->register_entry, &expected, (uintptr_t)stub);
    return stub(method, a0, a1, a2, a3, a4);
}
