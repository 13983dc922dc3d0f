/* The model of a thunk (runtime/foreign/thunks.c), and where it leads: that lays the registers out by place, just below
 * the caller's stack arguments, for upcall_run. */
#include "runtime/foreign/c_places.h"

#define PLACE(number) [sp, 8 * (RESULT_COUNT + (number))]

    .text
    .globl upcall_thunk, upcall_entry
    .hidden upcall_thunk, upcall_entry
    .p2align 4
upcall_thunk:
0:  ldr x17, 0b + THUNK_DATA_DISTANCE
    ldr x16, 0b + THUNK_DATA_DISTANCE + 8
    br x16

    .type upcall_entry, %function
    .p2align 4
upcall_entry:
    .cfi_startproc
    stp x29, x30, [sp, -16]!
    mov x29, sp
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    sub sp, sp, 8 * (PLACE_FRAME_RECORD + RESULT_COUNT)
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        str x\number, PLACE(PLACE_INTEGERS + \number)
        str d\number, PLACE(PLACE_VECTORS + \number)
    .endr
    str x8, PLACE(PLACE_RESULT_ADDRESS)
    mov x0, x17
    add x1, sp, 8 * RESULT_COUNT
    mov x2, sp
    bl upcall_run
    ldp x0, x1, [sp, 8 * RESULT_INTEGERS]
    ldp d0, d1, [sp, 8 * RESULT_VECTORS]
    ldp d2, d3, [sp, 8 * RESULT_VECTORS + 16]
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    ret
    .cfi_endproc
    .size upcall_entry, . - upcall_entry

    .section .note.GNU-stack, "", %progbits
