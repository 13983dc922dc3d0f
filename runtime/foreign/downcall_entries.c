/* The entries of MethodHandle.linkToNative, in libkiln-low.so. */
#include "runtime/foreign/downcall.h"
#include "runtime/foreign/transition.h"
#include "vm/heap/fields.h"
#include "vm/interp/handlers/adapters.h"

NativeRuntime native_runtime;

enum { MOST_QUICK_ARGUMENTS = 16 }; /* whatever is left in a larger array would keep objects alive */

INLINE const Downcall *downcall_of(Value entry_point)
{
    return OBJECT_FIELD(Downcall *, entry_point.ref, native_runtime.downcall_offset);
}

INLINE Value placeholder(const Downcall *downcall, const Value *args, uint32_t place)
{
    return args[downcall->shape.sources[place]];
}

/* The arguments are a copy on the native stack. The collector finds the entry point there, which owns the Downcall. */
INLINE Value call(const Downcall *downcall, Value *args)
{
    Value results[RESULT_COUNT];
    void *function = (void *)placeholder(downcall, args, PLACE_TARGET).bits;
    if (LIKELY(!downcall->is_critical))
        enter_native(self, args);
    for (uint32_t i = 0; UNLIKELY(i < downcall->addend_count); i++)
        args[downcall->addends[i] - 1].bits += args[downcall->addends[i]].bits;
    Value result = c_call(&downcall->shape, function, args, results);
    if (UNLIKELY(downcall->captures_errno))
        __builtin_memcpy((void *)placeholder(downcall, args, PLACE_CAPTURED_STATE).bits, native_runtime.errno_address(),
                         sizeof(int));
    if (LIKELY(!downcall->is_critical))
        leave_native(self);
    if (UNLIKELY(downcall->results.count > 1)) {
        Value *buffer = (Value *)placeholder(downcall, args, PLACE_RETURN_BUFFER).bits;
        for (uint32_t i = 0; i < downcall->results.count; i++)
            buffer[downcall->results.items[i].buffer_word] = results[downcall->results.items[i].result];
    }
    return result;
}

/* Stack traces leave linkers out, so these need no frame of the interpreter's. */
static uint64_t downcall_from_compiled(Method *linker, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    Value args[MOST_QUICK_ARGUMENTS];
    spill_arguments(linker, args, a0, a1, a2, a3, a4, true);
    self->stack.anchor.native_frame = __builtin_frame_address(0);
    Value result = call(downcall_of(args[linker->arg_count - 1]), args);
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}

INLINE uint64_t call_for_errno(void *function, void *state, uint64_t a0, uint64_t a1, uint64_t a2)
{
    self->stack.anchor.native_frame = __builtin_frame_address(0);
    enter_native(self, __builtin_frame_address(0));
    Value result = C_CALL_FOR_INTEGER(function, a0, a1, a2);
    __builtin_memcpy(state, native_runtime.errno_address(), sizeof(int));
    leave_native(self);
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}

INLINE uint64_t call_on_heap(void *function, uint64_t address, uint64_t a1, uint64_t a2)
{
    self->stack.anchor.native_frame = __builtin_frame_address(0);
    Value result = C_CALL_FOR_INTEGER(function, address, a1, a2);
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}

/* The C function has `count` arguments. Once it is called, the Downcall is of no more use. */
INLINE uint64_t call_in_order(uint32_t count, uint8_t vector_mask, bool gives_vector, Method *linker, uint64_t a0,
                              uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    Value entry_point = {count == 0   ? a1
                         : count == 1 ? a2
                         : count == 2 ? a3
                         : count == 3 ? a4
                                      : self->overflow_args[0].bits};
    uint8_t key = downcall_of(entry_point)->order_key;
    if (UNLIKELY(key != ORDER_KEY(vector_mask, gives_vector))) {
        bool may_be_special = count > 0 && !vector_mask && !gives_vector;
        if (may_be_special && key == ORDER_KEY_ERRNO)
            return call_for_errno((void *)a0, (void *)a1, a2, a3, a4);
        if (may_be_special && key == ORDER_KEY_HEAP)
            return call_on_heap((void *)a0, a1 + a2, a3, a4);
        return hidden_from_gcc(downcall_from_compiled)(linker, a0, a1, a2, a3, a4);
    }
    CShape shape = {vector_mask || gives_vector ? STYLE_VECTORS : STYLE_INTEGERS,
                    gives_vector ? RESULT_VECTORS : RESULT_INTEGERS, .vector_mask = vector_mask};
    self->stack.anchor.native_frame = __builtin_frame_address(0);
    enter_native(self, __builtin_frame_address(0));
    Value result = c_call_in_order(&shape, (void *)a0, 0, (Value[QUICK_INTEGERS]){{a1}, {a2}, {a3}, {a4}});
    leave_native(self);
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}

/* The usual signatures have entries of their own: by the count of C's arguments, and which of them are floating. */
/* clang-format off */
#define FOR_EACH_USUAL_SIGNATURE(X) \
    X(0, 0) X(1, 0) X(1, 1) X(2, 0) X(2, 1) X(2, 2) X(2, 3) \
    X(3, 0) X(3, 1) X(3, 2) X(3, 3) X(3, 4) X(3, 5) X(3, 6) X(3, 7) X(4, 0)
/* clang-format on */
#define ENTRY_NAME(count, mask, gives_vector) op_call_out_downcall_##count##_##mask##_##gives_vector
#define DEFINE_ENTRY(count, mask, gives_vector)                                                                   \
    static uint64_t ENTRY_NAME(count, mask, gives_vector)(Method * linker, uint64_t a0, uint64_t a1, uint64_t a2, \
                                                          uint64_t a3, uint64_t a4)                               \
    {                                                                                                             \
        return call_in_order(count, mask, gives_vector, linker, a0, a1, a2, a3, a4);                              \
    }
#define AS_ENTRIES(count, mask) DEFINE_ENTRY(count, mask, 0) DEFINE_ENTRY(count, mask, 1)
FOR_EACH_USUAL_SIGNATURE(AS_ENTRIES)

static RegisterEntry *entry_for(const Method *linker)
{
    uint32_t count = linker->arg_count - 2, mask = 0;
    for (uint32_t i = 0; i < count && i < IN_ORDER_ARGUMENTS; i++)
        mask |= kind_is_floating(linker->arg_kinds[1 + i]) << i;
#define AS_CHOICE(usual_count, usual_mask)                                                    \
    if (count == (usual_count) && mask == (usual_mask))                                       \
        return kind_is_floating(linker->result_kind) ? ENTRY_NAME(usual_count, usual_mask, 1) \
                                                     : ENTRY_NAME(usual_count, usual_mask, 0);
    FOR_EACH_USUAL_SIGNATURE(AS_CHOICE)
    return downcall_from_compiled;
}

Value downcall_invoke(UNUSED Thread *t, Value *slots)
{
    Method *linker = frame_method(slots);
    if (register_entry_of(linker) == call_vm_native && linker->arg_count <= MOST_QUICK_ARGUMENTS)
        linker->register_entry = (uintptr_t)entry_for(linker);
    Value args[linker->arg_count];
    for (uint32_t i = 0; i < linker->arg_count; i++)
        args[i] = slots[i];
    return call(downcall_of(args[linker->arg_count - 1]), args);
}
