#include "jit/lower/referents.h"

/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): only GCC compiles this */
__attribute__((zero_call_used_regs("all-gpr"))) void wipe_registers(void) {}
