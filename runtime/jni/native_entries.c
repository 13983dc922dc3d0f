/* The call from Java code into a JNI function. The method has an interpreter frame, for stack walks and because the
 * handle of an argument is just the address of its slot. */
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

/* The values beyond the frame are of no more use by the time that a callback takes their place. */
INLINE void add_handles(const NativeBinding *binding, const Method *method, Value *fp)
{
    Value *more = fp + method->arg_count;
    more[VALUE_ENVIRONMENT].bits = (uintptr_t)&self->jni->environment;
    more[VALUE_CLASS].bits = (uintptr_t)&method->owner->mirror;
    for (uint32_t i = 0; i < binding->reference_count; i++) {
        const Value *slot = &fp[binding->reference_slots[i]];
        more[VALUE_FIRST_HANDLE + i].bits = slot->ref ? (uintptr_t)slot : 0;
    }
}

/* Needs the thread to have no deleted local handles and no exception set aside, and leaves it so. */
INLINE Value call_function(const Method *method, Value *fp)
{
    const NativeBinding *binding = binding_of(method);
    add_handles(binding, method, fp);
    Object **outer_top = self->jni->locals.at.top;
    uint32_t outer_frame_count = self->jni->frames.count;

    Value results[RESULT_COUNT];
    struct SafeContext *outer = enter_native(self, __builtin_frame_address(0));
    Value result = c_call(&binding->shape, atomic_load_explicit(&binding->function, memory_order_relaxed), fp, results);
    leave_native(self, outer);

    JniThread *jni = self->jni;
    if (UNLIKELY(jni->exception != NULL)) {
        native_runtime.throw_object(self, jni->exception);
        jni->exception = NULL;
    } else if (UNLIKELY(binding->converts_result)) {
        result = java_result(result, method->result_kind);
    }
    jni->locals.at = (PoolPosition){.top = outer_top};
    jni->frames.count = outer_frame_count;
    return result;
}

/* A frame of its own, so that the collector scans all of its caller's. */
__attribute__((noinline)) static Value call_function_apart(const Method *method, Value *fp)
{
    return call_function(method, fp);
}

/* For a synchronized method, and for a call within another that has left something in the thread. */
__attribute__((noinline)) static Value call_with_care(const Method *method, Value *fp)
{
    Object *lock = !(method->access & ACC_SYNCHRONIZED) ? NULL
                   : method_is_static(method)           ? method->owner->mirror
                                                        : fp[0].ref;
    if (lock)
        native_runtime.monitor_enter(self, lock);
    Object **deleted = self->jni->locals.at.deleted, *exception = self->jni->exception;
    self->jni->locals.at.deleted = NULL;
    self->jni->exception = NULL;
    Value result = call_function_apart(method, fp);
    self->jni->locals.at.deleted = deleted;
    self->jni->exception = exception;
    if (lock)
        native_runtime.monitor_exit(self, lock);
    return result;
}

INLINE Value call(const Method *method, Value *fp)
{
    uintptr_t left = (uintptr_t)self->jni->locals.at.deleted | (uintptr_t)self->jni->exception;
    return UNLIKELY(left | (method->access & ACC_SYNCHRONIZED)) ? call_with_care(method, fp)
                                                                : call_function(method, fp);
}

uint64_t op_call_out_jni(const Insn *ip, Value *fp)
{
    set_anchor(ip, fp);
    Value result = call(frame_method(fp), fp);
    return UNLIKELY(self->exception) ? op_slow_unwind(ip, fp) : RETURN(result);
}

uint64_t jni_from_compiled(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    Entry entry;
    Value result = call(method, open_native_frame(&entry, method, a0, a1, a2, a3, a4));
    set_anchor(entry.outer.ip, entry.outer.fp);
    return result.bits;
}
