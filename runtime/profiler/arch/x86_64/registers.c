#include "runtime/profiler/registers.h"

#include <elf.h>

#include "vm/base/sanitizer.h"

enum { PUSH_RBP = 0x55, RET = 0xc3 };

const uint8_t dwarf_frame_pointer = 6, dwarf_return_address = 16;
const uint16_t elf_machine = EM_X86_64;

/* The top word of the stack is taken on the chance that it is a return address. */
IGNORES_POISON Registers registers_of(const ucontext_t *context)
{
    const uintptr_t *r = (const uintptr_t *)context->uc_mcontext.gregs;
    return (Registers){
        r[REG_RIP], (const NativeFrame *)r[REG_RBP], *(const uintptr_t *)r[REG_RSP], (const Value *)r[REG_RSI], r,
        REG_RSP};
}

uintptr_t frameless_return_address(const ucontext_t *context, uintptr_t entry)
{
    const uint8_t *pc = (const uint8_t *)context->uc_mcontext.gregs[REG_RIP], *first = (const uint8_t *)entry;
    const uintptr_t *sp = (const uintptr_t *)context->uc_mcontext.gregs[REG_RSP];
    if (*first != PUSH_RBP || pc == first || *pc == RET)
        return sp[0];
    return pc == first + 1 ? sp[1] : 0;
}
