/* The stub that every exit calls (jit/cache/exit.h). An exit gives up x16, x17 and x30, and passes in x17 the stack
 * pointer of the compiled frame's caller. */
#include "jit/cache/exit_context.h"

#define INTEGER(number) [sp, 8 * (CONTEXT_INTEGERS + (number))]
#define VECTOR(number) [sp, 8 * (CONTEXT_VECTORS + 2 * (number))]
#define CONTEXT_BYTES (8 * CONTEXT_WORDS)

.macro move_registers instruction
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
        \instruction x\number, INTEGER(\number)
    .endr
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \instruction q\number, VECTOR(\number)
    .endr
    .irp number, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        \instruction q\number, VECTOR(\number)
    .endr
.endm

    .text
    .globl exit_stub
    .type exit_stub, %function
    .p2align 4
exit_stub:
    mov x16, sp
    stp x29, x30, [sp, -16]!
    sub sp, sp, CONTEXT_BYTES
    move_registers str
    str x16, INTEGER(31)
    add x29, sp, CONTEXT_BYTES

    mov x0, x28
    mov x1, sp
    adrp x16, .Lhandler
    ldr x16, [x16, :lo12:.Lhandler]
    blr x16
    cbnz x0, 1f

    move_registers ldr
    add sp, sp, CONTEXT_BYTES
    ldp x29, x30, [sp], 16
    ret

1:  ldr x17, INTEGER(17)
    ldr x29, [x29]
    sub x17, x17, x29
    and x17, x17, (2 << 20) - 1 /* it may be from before a yield that moved the stack (vm/continuation/slices.c) */
    add x17, x17, x29
    ldp x29, x30, [x29]
    mov sp, x17
    mov x16, x0
    br x16
    .size exit_stub, . - exit_stub

    .bss
    .globl exit_handler
    .type exit_handler, %object
    .size exit_handler, 8
    .p2align 3
exit_handler:
.Lhandler:
    .zero 8

    .section .note.GNU-stack, "", %progbits
