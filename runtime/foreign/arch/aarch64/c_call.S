/* See c_call_any in runtime/foreign/c_call.h. */
#include "runtime/foreign/c_places.h"

.macro gather place, register
    ldrh w9, [x11, 2 * (\place)]
    ldr \register, [x10, x9, lsl 3]
.endm

    .text
    .globl c_call_any
    .type c_call_any, %function
    .p2align 4
c_call_any:
    .cfi_startproc
    stp x29, x30, [sp, -32]!
    mov x29, sp
    .cfi_def_cfa x29, 32
    .cfi_offset x29, -32
    .cfi_offset x30, -24
    str x4, [x29, 16]
    mov x16, x0
    mov x10, x1
    mov x11, x2
    sub x9, x29, x3, lsl 3
    and sp, x9, -16
    cbz x3, 2f
    add x2, x11, 2 * PLACE_STACK
1:  sub x3, x3, 1
    ldrh w9, [x2, x3, lsl 1]
    ldr x9, [x10, x9, lsl 3]
    str x9, [sp, x3, lsl 3]
    cbnz x3, 1b
2:  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        gather (PLACE_INTEGERS + \number), x\number
        gather (PLACE_VECTORS + \number), d\number
    .endr
    gather PLACE_RESULT_ADDRESS, x8
    blr x16
    ldr x9, [x29, 16]
    stp x0, x1, [x9, 8 * RESULT_INTEGERS]
    stp d0, d1, [x9, 8 * RESULT_VECTORS]
    stp d2, d3, [x9, 8 * RESULT_VECTORS + 16]
    mov sp, x29
    ldp x29, x30, [sp], 32
    .cfi_def_cfa sp, 0
    ret
    .cfi_endproc
    .size c_call_any, . - c_call_any

    .section .note.GNU-stack, "", %progbits
