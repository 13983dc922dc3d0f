#include "runtime/boot/fault_place.h"

enum { FRAME_POINTER = 29, LINK_REGISTER = 30 };

FaultPlace fault_place(const ucontext_t *context)
{
    return (FaultPlace){context->uc_mcontext.pc, context->uc_mcontext.regs[FRAME_POINTER]};
}

/* A frame record does not say where its frame ends. But GCC puts it at the bottom of a frame that passes nothing on the
 * stack, as no caller of Java code does, so the caller's frame pointer is also its stack pointer. */
bool fault_replace_frame(ucontext_t *context, uintptr_t function, uint64_t argument)
{
    mcontext_t *machine = &context->uc_mcontext;
    const uint64_t *record = (const uint64_t *)machine->regs[FRAME_POINTER];
    machine->sp = machine->regs[FRAME_POINTER] = record[0];
    machine->regs[LINK_REGISTER] = record[1];
    machine->regs[0] = argument;
    machine->pc = function;
    return true;
}
