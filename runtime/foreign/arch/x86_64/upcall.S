/* The model of a thunk (runtime/foreign/thunks.c), and where it leads: that lays the registers out by place, just below
 * the caller's stack arguments, for upcall_run. */
#include "runtime/foreign/c_places.h"

#define PLACE(number) (8 * ((number) - PLACE_FRAME_RECORD))(%rbp)

    .text
    .globl upcall_thunk, upcall_entry
    .hidden upcall_thunk, upcall_entry
    .p2align 4
upcall_thunk:
0:  mov 0b + THUNK_DATA_DISTANCE(%rip), %r10
    jmp *0b + THUNK_DATA_DISTANCE + 8(%rip)

    .type upcall_entry, @function
    .p2align 4
upcall_entry:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $8 * (PLACE_FRAME_RECORD + RESULT_COUNT), %rsp
    .set .Lplace, PLACE_INTEGERS
    .irp name, rdi, rsi, rdx, rcx, r8, r9
        mov %\name, PLACE(.Lplace)
        .set .Lplace, .Lplace + 1
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        movq %xmm\number, PLACE(PLACE_VECTORS + \number)
    .endr
    mov %r10, %rdi
    lea PLACE(0), %rsi
    mov %rsp, %rdx
    call upcall_run
    mov 8 * RESULT_INTEGERS(%rsp), %rax
    mov 8 * RESULT_INTEGERS + 8(%rsp), %rdx
    movq 8 * RESULT_VECTORS(%rsp), %xmm0
    movq 8 * RESULT_VECTORS + 8(%rsp), %xmm1
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size upcall_entry, . - upcall_entry

    .section .note.GNU-stack, "", @progbits
