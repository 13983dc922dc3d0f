/* Calls compiled code from C, which expects more registers to be preserved. */
#ifndef KILN_TEST_ENTER_H
#define KILN_TEST_ENTER_H
#include "vm/base/base.h"

uint64_t enter_compiled(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uintptr_t entry, Thread *t);
__asm__(".pushsection .text\n"
        "enter_compiled:\n"
        "    push %rbp; mov %rsp, %rbp\n"
        "    push %rbx; push %r12; push %r13; push %r14; push %r15; push %r15\n"
        "    mov %r9, %r15\n"
        "    call *%r8\n"
        "    pop %r15; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx\n"
        "    pop %rbp; ret\n"
        ".popsection");
#endif
