/* The two entries of MethodHandle.linkToNative, in libkiln-low.so. */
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

/* Stack traces leave linkers out, so this one needs no frame of the interpreter's. */
static uint64_t downcall_from_compiled(Method *linker, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    uint32_t count = linker->arg_count;
    uint64_t entry_point = count > REGISTER_ARGUMENTS ? self->overflow_args[count - REGISTER_ARGUMENTS - 1].bits
                           : count == 5               ? a4
                           : count == 4               ? a3
                           : count == 3               ? a2
                                                      : a1;
    const Downcall *downcall = downcall_of((Value){entry_point});
    Value args[MOST_QUICK_ARGUMENTS], result;
    self->stack.anchor.native_frame = __builtin_frame_address(0);
    if (LIKELY(downcall->is_simple)) {
        args[MOST_QUICK_ARGUMENTS - 1].bits = entry_point;
        enter_native(self, &args[MOST_QUICK_ARGUMENTS - 1]);
        result = c_call_in_order(&downcall->shape, (void *)a0, 0, (Value[QUICK_INTEGERS]){{a1}, {a2}, {a3}, {a4}});
        leave_native(self);
    } else {
        spill_arguments(linker, args, a0, a1, a2, a3, a4, true);
        result = call(downcall, args);
    }
    self->stack.anchor.native_frame = NULL;
    return result.bits;
}

Value downcall_invoke(UNUSED Thread *t, Value *slots)
{
    Method *linker = frame_method(slots);
    if (register_entry_of(linker) != downcall_from_compiled && linker->arg_count <= MOST_QUICK_ARGUMENTS)
        linker->register_entry = (uintptr_t)downcall_from_compiled;
    Value args[linker->arg_count];
    for (uint32_t i = 0; i < linker->arg_count; i++)
        args[i] = slots[i];
    return call(downcall_of(args[linker->arg_count - 1]), args);
}
