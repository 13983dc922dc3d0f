/* All that the code cache knows about the CPU. Each folder under jit/cache/arch defines it once, beside the stub. */
#ifndef KILN_MACHINE_H
#define KILN_MACHINE_H
#include "jit/cache/location.h"

uintptr_t machine_exit_stub(void);

/* Patches the bytes at `place`, which will run at `address`. False for an unknown type or a value out of range. */
bool machine_relocate(uint32_t type, char *place, uintptr_t address, uint64_t value);

void machine_synchronize_code(uintptr_t address, size_t size_bytes);

/* Reads an asm operand as GCC prints it, into an EMPTY_LOCATION. */
bool machine_scan_location(Scanner *scanner, uint16_t size_bytes, Location *location);
#endif
