/* See exchange_stacks and call_on_stack in vm/continuation/continuation.c. */
.macro leave_stack
    stp x29, x30, [sp, -160]!
    stp x19, x20, [sp, 16]
    stp x21, x22, [sp, 32]
    stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]
    stp x27, xzr, [sp, 80]
    stp d8, d9, [sp, 96]
    stp d10, d11, [sp, 112]
    stp d12, d13, [sp, 128]
    stp d14, d15, [sp, 144]
    ldr x9, [x0]
    mov x10, sp
    str x10, [x0]
    mov sp, x9
.endm

    .text
    .globl exchange_stacks
    .hidden exchange_stacks
    .type exchange_stacks, %function
exchange_stacks:
    leave_stack
.Larrive:
    ldp x19, x20, [sp, 16]
    ldp x21, x22, [sp, 32]
    ldp x23, x24, [sp, 48]
    ldp x25, x26, [sp, 64]
    ldr x27, [sp, 80]
    ldp d8, d9, [sp, 96]
    ldp d10, d11, [sp, 112]
    ldp d12, d13, [sp, 128]
    ldp d14, d15, [sp, 144]
    ldp x29, x30, [sp], 160
    ret
    .size exchange_stacks, . - exchange_stacks

    .globl call_on_stack
    .hidden call_on_stack
    .type call_on_stack, %function
call_on_stack:
    leave_stack
    mov x19, x0
    mov x0, x2
    .irp register, x20, x21, x22, x23, x24, x25, x26, x27, x29
        mov \register, xzr /* the caller's objects must not look like the new stack's */
    .endr
    blr x1
    ldr x9, [x19]
    mov sp, x9
    b .Larrive
    .size call_on_stack, . - call_on_stack

    .section .note.GNU-stack, "", %progbits
