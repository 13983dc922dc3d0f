/* All C keeps frame records here. libgcc's unwinder would crash at an instruction whose unwind table is inexact. */
#include "runtime/profiler/c_frames.h"

#include "runtime/profiler/wary_walk.h"

static uintptr_t without_signature(uintptr_t return_address)
{
    return return_address & ((UINT64_C(1) << 48) - 1);
}

void c_frames_init(void) {}

NativeFrame c_frames_unwind(const JavaStack *stack, const Registers *registers)
{
    const NativeFrame *record = registers->pc ? registers->frame : __builtin_frame_address(0);
    uintptr_t link = without_signature(registers->leaf_return_address);
    if (is_java_code(link) && is_native_frame(stack, record) && without_signature(record->return_address) != link)
        return (NativeFrame){record, link}; /* a leaf, a prologue or an epilogue */
    for (const NativeFrame *last = NULL; record > last && is_native_frame(stack, record); record = record->caller) {
        if (is_java_code(without_signature(record->return_address)))
            return (NativeFrame){record->caller, without_signature(record->return_address)};
        last = record;
    }
    return (NativeFrame){0};
}
