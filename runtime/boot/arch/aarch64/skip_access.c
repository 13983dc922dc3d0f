/* The encodings are those under "Loads and Stores" in Arm's reference manual. */
#include "runtime/boot/fault_place.h"

enum { NO_REGISTER = 31 };

static uint32_t bits(uint32_t insn, int lowest, int count)
{
    return insn >> lowest & ((1U << count) - 1);
}

static int64_t signed_bits(uint32_t insn, int lowest, int count)
{
    return (int32_t)(insn << (32 - lowest - count)) >> (32 - count);
}

static bool is_pair(uint32_t insn)
{
    return (insn & 0x3a000000) == 0x28000000;
}

static bool is_vector(uint32_t insn)
{
    return bits(insn, 26, 1);
}

/* Of ld1 to ld4 and st1 to st4. */
static int64_t structure_bytes(uint32_t insn)
{
    static const uint8_t register_counts[16] = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
    if (!bits(insn, 24, 1))
        return (int64_t)register_counts[bits(insn, 12, 4)] << (3 + bits(insn, 30, 1));
    uint32_t scale = bits(insn, 14, 2), size = bits(insn, 10, 2);
    scale = scale == 3 ? size : scale == 2 ? 2 + size : scale;
    return (int64_t)(bits(insn, 13, 1) * 2 + bits(insn, 21, 1) + 1) << scale;
}

/* What it adds to its base register, which may be what ends the loop. */
static int64_t step(uint32_t insn, const mcontext_t *saved)
{
    if ((insn & 0x3b200400) == 0x38000400)
        return signed_bits(insn, 12, 9);
    if (is_pair(insn) && bits(insn, 23, 1))
        return signed_bits(insn, 15, 7) * (4 << (is_vector(insn) ? bits(insn, 30, 2) : bits(insn, 31, 1)));
    if ((insn & 0xbe800000) == 0x0c800000)
        return bits(insn, 16, 5) == NO_REGISTER ? structure_bytes(insn) : (int64_t)saved->regs[bits(insn, 16, 5)];
    return 0;
}

static void clear(mcontext_t *saved, uint32_t number)
{
    if (number != NO_REGISTER)
        saved->regs[number] = 0;
}

static void clear_results(uint32_t insn, mcontext_t *saved)
{
    bool is_single = (insn & 0x38000000) == 0x38000000, loads = bits(insn, 22, is_single ? 2 : 1);
    bool is_update = (insn & 0x3b200c00) == 0x38200000, is_compare_and_swap = (insn & 0x3fa00000) == 0x08a00000;
    if ((loads || is_update) && !is_compare_and_swap)
        clear(saved, bits(insn, 0, 5));
    if (loads && is_pair(insn))
        clear(saved, bits(insn, 10, 5));
    if ((insn & 0x3fc00000) == 0x08000000) /* an exclusive store, which thus succeeds */
        clear(saved, bits(insn, 16, 5));
}

bool fault_skip_access(ucontext_t *context)
{
    mcontext_t *saved = &context->uc_mcontext;
    uint32_t insn = *(const uint32_t *)saved->pc, base = bits(insn, 5, 5);
    if ((insn & 0x0a000000) != 0x08000000 || base == NO_REGISTER)
        return false;
    saved->regs[base] += (uint64_t)step(insn, saved);
    if (!is_vector(insn))
        clear_results(insn, saved);
    saved->pc += sizeof insn;
    return true;
}
