/* What listings need to know of the CPU. */
#ifndef KILN_INSPECT_CPU_H
#define KILN_INSPECT_CPU_H
#include <capstone/capstone.h>

typedef struct {
    const char *name; /* as HotSpot's logs have it */
    cs_arch architecture;
    cs_mode mode;
    bool has_two_syntaxes; /* AT&T's and Intel's */
    uint32_t least_insn_bytes;
} Cpu;
extern const Cpu this_cpu;
#endif
