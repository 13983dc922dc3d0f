#include "runtime/boot/fault_place.h"

FaultPlace fault_place(const ucontext_t *context)
{
    return (FaultPlace){context->uc_mcontext.gregs[REG_RIP], context->uc_mcontext.gregs[REG_RBP]};
}
