/* The stub that every exit calls (jit/cache/exit.h), once for each width of vector register. The caller's stack may
 * have any alignment. */
#include "jit/cache/exit_context.h"

#define INTEGER(number) (8 * (CONTEXT_INTEGERS + (number) - CONTEXT_WORDS))(%rbp)
#define VECTOR(number) (8 * (CONTEXT_VECTORS + 4 * (number) - CONTEXT_WORDS))(%rbp)

.macro save_integer name, number
    mov %\name, INTEGER(\number)
.endm

.macro restore_integer name, number
    mov INTEGER(\number), %\name
.endm

.macro for_each_integer action
    .set .Lnumber, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        .if .Lnumber != 4 && .Lnumber != 5
            \action \name, .Lnumber
        .endif
        .set .Lnumber, .Lnumber + 1
    .endr
.endm

.macro define_stub name, move, vector, before_c
    .text
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    push %rbp
    mov %rsp, %rbp
    sub $8 * CONTEXT_WORDS, %rsp
    for_each_integer save_integer
    lea 16(%rbp), %rax
    mov %rax, INTEGER(4)
    mov (%rbp), %rax
    mov %rax, INTEGER(5)
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \move %\vector\number, VECTOR(\number)
    .endr
    \before_c

    mov %r15, %rdi
    mov %rsp, %rsi
    and $-16, %rsp
    call *.Lhandler(%rip)
    test %rax, %rax
    jnz 1f

    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \move VECTOR(\number), %\vector\number
    .endr
    for_each_integer restore_integer
    leave
    ret

1:  mov (%rbp), %rbp
    leave
    jmp *%rax
    .size \name, . - \name
.endm

define_stub exit_stub_sse, movups, xmm
define_stub exit_stub_avx, vmovups, ymm, vzeroupper

    .bss
    .globl exit_handler
    .type exit_handler, @object
    .size exit_handler, 8
    .p2align 3
exit_handler:
.Lhandler:
    .zero 8

    .section .note.GNU-stack, "", @progbits
