/* See enter_java and op_return_to in vm/interp/low.h, and return_barrier in vm/interp/frame.h. */
    .text
    .globl enter_java
    .type enter_java, %function
enter_java:
    stp x29, x30, [sp, -160]!
    mov x29, sp
    stp x19, x20, [sp, 16]
    stp x21, x22, [sp, 32]
    stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]
    stp x27, x28, [sp, 80]
    stp d8, d9, [sp, 96]
    stp d10, d11, [sp, 112]
    stp d12, d13, [sp, 128]
    stp d14, d15, [sp, 144]
    mov x28, x0
    bl call_from_c
    ldp x19, x20, [sp, 16]
    ldp x21, x22, [sp, 32]
    ldp x23, x24, [sp, 48]
    ldp x25, x26, [sp, 64]
    ldp x27, x28, [sp, 80]
    ldp d8, d9, [sp, 96]
    ldp d10, d11, [sp, 112]
    ldp d12, d13, [sp, 128]
    ldp d14, d15, [sp, 144]
    ldp x29, x30, [sp], 160
    ret
    .size enter_java, . - enter_java

    .globl op_return_to
    .type op_return_to, %function
op_return_to:
    ret x0
    .size op_return_to, . - op_return_to

    .globl return_barrier
    .type return_barrier, %function
return_barrier:
    str x0, [sp, -16]!
    bl pass_return_barrier
    mov x1, x0
    ldr x0, [sp], 16
    br x1
    .size return_barrier, . - return_barrier

    .section .note.GNU-stack, "", %progbits
