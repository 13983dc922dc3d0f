/* See c_call_any in runtime/foreign/c_call.h. */
#include "runtime/foreign/c_places.h"

.macro gather move, place, register
    movzwl 2 * (\place)(%rdx), %eax
    \move (%r10, %rax, 8), %\register
.endm

    .text
    .globl c_call_any
    .type c_call_any, @function
    .p2align 4
c_call_any:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %r8
    mov %rdi, %r11
    mov %rsi, %r10
    lea (, %rcx, 8), %rax
    sub %rax, %rsp
    and $-16, %rsp
    jrcxz 2f
1:  movzwl 2 * (PLACE_STACK - 1)(%rdx, %rcx, 2), %eax
    mov (%r10, %rax, 8), %rax
    mov %rax, -8(%rsp, %rcx, 8)
    dec %rcx
    jnz 1b
2:  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        gather movq, (PLACE_VECTORS + \number), xmm\number
    .endr
    gather mov, 0, rdi
    gather mov, 1, rsi
    gather mov, 3, rcx
    gather mov, 4, r8
    gather mov, 5, r9
    gather mov, 2, rdx
    mov $8, %eax /* at most this many vectors, for a function with variable arguments */
    call *%r11
    mov -8(%rbp), %rcx
    mov %rax, 8 * RESULT_INTEGERS(%rcx)
    mov %rdx, 8 * RESULT_INTEGERS + 8(%rcx)
    movq %xmm0, 8 * RESULT_VECTORS(%rcx)
    movq %xmm1, 8 * RESULT_VECTORS + 8(%rcx)
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size c_call_any, . - c_call_any

    .section .note.GNU-stack, "", @progbits
