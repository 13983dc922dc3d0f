/* All that the code cache knows about the CPU. Each folder under jit/cache/arch defines it once, beside the stub. */
#ifndef KILN_MACHINE_H
#define KILN_MACHINE_H
#include "jit/cache/location.h"

uintptr_t machine_exit_stub(void);

/* Patches the bytes at `place`, which will run at `address`. False for an unknown type or a value out of range. */
bool machine_relocate(uint32_t type, char *place, uintptr_t address, uint64_t value);
size_t machine_relocation_bytes(uint32_t type); /* how many that writes */

/* Written code needs both: the first for its bytes, and then the second for what other cores have fetched already. */
void machine_flush_code(uintptr_t address, size_t size_bytes);
void machine_synchronize_cores(void);

/* For jit/cache/call_sites.h. A veneer jumps to the address that its first argument points at. */
enum { VENEER_BYTES = 8 };
extern const char machine_veneer[VENEER_BYTES];
/* Whether a relocation is that of a direct call, whose four bytes a running thread fetches at once. */
bool machine_is_patchable_call(uint32_t type, uint32_t offset);
uint32_t machine_call_word(uintptr_t address, uintptr_t target); /* those bytes; 0 if the target is out of reach */

/* Reads an asm operand as GCC prints it, into an EMPTY_LOCATION. */
bool machine_scan_location(Scanner *scanner, uint16_t size_bytes, Location *location);
#endif
