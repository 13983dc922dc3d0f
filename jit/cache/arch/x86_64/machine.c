#include "jit/cache/machine.h"

#include <elf.h>
#include <string.h>

#include "jit/cache/exit_context.h"

extern EXPORTED void exit_stub_sse(void), exit_stub_avx(void);

uintptr_t machine_exit_stub(void)
{
    /* Only code for x86-64-v3 uses the upper halves. */
    return (uintptr_t)(__builtin_cpu_supports("avx2") ? exit_stub_avx : exit_stub_sse);
}

size_t machine_relocation_bytes(uint32_t type)
{
    return type == R_X86_64_64 ? 8 : 4;
}

bool machine_relocate(uint32_t type, char *place, uintptr_t address, uint64_t value)
{
    switch (type) {
    case R_X86_64_64: memcpy(place, &value, 8); return true;
    case R_X86_64_32: memcpy(place, &value, 4); return value == (uint32_t)value;
    case R_X86_64_PC32:
    case R_X86_64_PLT32: value -= address; __attribute__((fallthrough));
    case R_X86_64_32S: memcpy(place, &value, 4); return (int64_t)value == (int32_t)value;
    default: return false;
    }
}

/* Instruction fetch is coherent with stores. */
void machine_flush_code(UNUSED uintptr_t address, UNUSED size_t size_bytes) {}

void machine_synchronize_cores(void)
{
    atomic_thread_fence(memory_order_seq_cst);
}

const char machine_veneer[VENEER_BYTES] = "\xff\x27\xcc\xcc\xcc\xcc\xcc\xcc"; /* jmp *(%rdi) */

bool machine_is_patchable_call(uint32_t type, uint32_t offset)
{
    return type == R_X86_64_PLT32 && offset % sizeof(uint64_t) <= sizeof(uint32_t);
}

uint32_t machine_call_word(uintptr_t address, uintptr_t target)
{
    return (uint32_t)(target - (address + sizeof(uint32_t)));
}

/* %rax, %eax, %r8, %r8d or %xmm0. */
static bool scan_register(Scanner *scanner, uint8_t *word, bool *is_32_bit)
{
    static const char *const names[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    uint64_t number;
    if (scan_text(scanner, "%xmm")) {
        if (!scan_number(scanner, &number))
            return false;
        *word = (uint8_t)(CONTEXT_VECTORS + 4 * number);
        return number < 16;
    }
    *is_32_bit = scan_text(scanner, "%e");
    if (!*is_32_bit && !scan_text(scanner, "%r"))
        return false;
    if (scan_number(scanner, &number))
        *is_32_bit = scan_text(scanner, "d");
    else
        for (number = 0; !scan_text(scanner, names[number]);)
            if (++number == COUNT_OF(names))
                return false;
    *word = (uint8_t)(CONTEXT_INTEGERS + number);
    return number < 16;
}

/* A register, $sum, or sum(base,index,scale) with any part left out. */
bool machine_scan_location(Scanner *scanner, uint16_t size_bytes, Location *location)
{
    bool is_32_bit = false;
    if (*scanner->next == '%')
        return scan_register(scanner, &location->base, &is_32_bit);
    if (scan_text(scanner, "$"))
        return scan_displacement(scanner, location);

    location->memory_bytes = size_bytes;
    bool has_displacement = scan_displacement(scanner, location);
    if (scan_text(scanner, "(%rip)") || !scan_text(scanner, "("))
        return has_displacement;
    if (*scanner->next == '%' && !scan_register(scanner, &location->base, &is_32_bit))
        return false;
    if (scan_text(scanner, ",") && !scan_register(scanner, &location->index, &is_32_bit))
        return false;
    uint64_t scale = 1;
    if (scan_text(scanner, ",") && (!scan_number(scanner, &scale) || !scale))
        return false;
    location->shift = (uint8_t)__builtin_ctzll(scale);
    location->is_address_32_bit = is_32_bit;
    return scan_text(scanner, ")");
}
