#include "jit/inspect/cpu.h"

const Cpu this_cpu = {"aarch64", CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, .least_insn_bytes = 4};
