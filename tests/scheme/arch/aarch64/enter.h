/* Calls compiled code from C, which expects more registers to be preserved. */
#ifndef KILN_TEST_ENTER_H
#define KILN_TEST_ENTER_H
#include "vm/base/base.h"

uint64_t enter_compiled(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uintptr_t entry, Thread *t);
#define PAIRS(op)                                                                                                  \
    op " x19, x20, [sp, 16]\n" op " x21, x22, [sp, 32]\n" op " x23, x24, [sp, 48]\n" op " x25, x26, [sp, 64]\n" op \
       " x27, x28, [sp, 80]\n" op " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n" op \
       " d14, d15, [sp, 144]\n"
/* clang-format off */
__asm__(".pushsection .text\n"
        ".p2align 2\n"
        "enter_compiled:\n"
        "    stp x29, x30, [sp, -160]!; mov x29, sp\n"
        PAIRS("stp")
        "    mov x28, x5\n"
        "    blr x4\n"
        PAIRS("ldp")
        "    ldp x29, x30, [sp], 160; ret\n"
        ".popsection");
/* clang-format on */
#endif
