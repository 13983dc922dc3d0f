#include "runtime/boot/fault_place.h"

enum { FRAME_POINTER = 29 };

FaultPlace fault_place(const ucontext_t *context)
{
    return (FaultPlace){context->uc_mcontext.pc, context->uc_mcontext.regs[FRAME_POINTER]};
}
