/* Capstone, which is opened when it is first needed. */
#ifndef KILN_DISASSEMBLER_H
#define KILN_DISASSEMBLER_H
#include "jit/inspect/cpu.h"

typedef struct {
    __typeof__(cs_open) *open;
    __typeof__(cs_option) *option;
    __typeof__(cs_malloc) *malloc;
    __typeof__(cs_disasm_iter) *disasm_iter;
    __typeof__(cs_free) *free;
    __typeof__(cs_close) *close;
} Capstone;
extern Capstone cs;

/* A handle for this CPU, to be given to cs.close. Exits with a message that names `purpose` if capstone is absent. */
csh disassembler_open(const char *purpose);
#endif
