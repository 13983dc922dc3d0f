#include "runtime/boot/fault_place.h"

FaultPlace fault_place(const ucontext_t *context)
{
    return (FaultPlace){context->uc_mcontext.pc, context->uc_mcontext.regs[29]};
}

bool fault_replace_frame(UNUSED ucontext_t *context, UNUSED uintptr_t function, UNUSED uint64_t argument)
{
    return false;
}
