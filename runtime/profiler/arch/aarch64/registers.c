#include "runtime/profiler/registers.h"

#include <elf.h>

enum { FRAME_POINTER = 29, LINK_REGISTER = 30, PROLOGUE_INSNS = 6, EPILOGUE_INSNS = 3 };
#define RET 0xd65f03c0U

const uint8_t dwarf_frame_pointer = FRAME_POINTER, dwarf_return_address = LINK_REGISTER;
const uint16_t elf_machine = EM_AARCH64;

Registers registers_of(const ucontext_t *context)
{
    const uintptr_t *x = (const uintptr_t *)context->uc_mcontext.regs;
    return (Registers){context->uc_mcontext.pc,
                       (const NativeFrame *)x[FRAME_POINTER],
                       x[LINK_REGISTER],
                       (const Value *)x[1],
                       x,
                       FRAME_POINTER};
}

static bool sets_frame_pointer(uint32_t insn) /* add x29, sp, #n */
{
    return (insn & 0xff8003ffU) == 0x910003fdU;
}

static bool restores_frame_record(uint32_t insn) /* ldp x29, x30, [...] */
{
    return (insn & 0xfe407c1fU) == 0xa840781dU;
}

uintptr_t frameless_return_address(const ucontext_t *context, uintptr_t entry)
{
    const uint32_t *pc = (const uint32_t *)context->uc_mcontext.pc, *first = (const uint32_t *)entry;
    bool has_frame = false;
    for (const uint32_t *insn = first; insn < pc && insn < first + PROLOGUE_INSNS; insn++)
        has_frame |= sets_frame_pointer(*insn);
    for (const uint32_t *insn = pc - 1; insn >= first && insn >= pc - EPILOGUE_INSNS && *insn != RET; insn--)
        has_frame &= !restores_frame_record(*insn);
    return has_frame ? 0 : context->uc_mcontext.regs[LINK_REGISTER];
}
