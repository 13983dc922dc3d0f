#include "runtime/boot/fault_place.h"

FaultPlace fault_place(const ucontext_t *context)
{
    return (FaultPlace){context->uc_mcontext.gregs[REG_RIP], context->uc_mcontext.gregs[REG_RBP]};
}

bool fault_replace_frame(ucontext_t *context, uintptr_t function, uint64_t argument)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const greg_t *record = (const greg_t *)registers[REG_RBP];
    registers[REG_RSP] = (greg_t)&record[1];
    registers[REG_RBP] = record[0];
    registers[REG_RDI] = (greg_t)argument;
    registers[REG_RIP] = (greg_t)function;
    return true;
}
