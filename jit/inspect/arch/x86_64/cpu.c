#include "jit/inspect/cpu.h"

const Cpu this_cpu = {"amd64", CS_ARCH_X86, CS_MODE_64, .has_two_syntaxes = true, .least_insn_bytes = 1};
