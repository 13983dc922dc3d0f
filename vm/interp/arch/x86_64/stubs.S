/* See enter_java and op_return_to in vm/interp/low.h, and return_barrier in vm/interp/frame.h. */
    .text
    .globl enter_java
    .type enter_java, @function
enter_java:
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    push %rax /* alignment */
    mov %rdi, %r15
    call call_from_c
    pop %rcx
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size enter_java, . - enter_java

    .globl op_return_to
    .type op_return_to, @function
op_return_to:
    push %rdi
    ret
    .size op_return_to, . - op_return_to

    .globl return_barrier
    .type return_barrier, @function
return_barrier:
    push %rax
    push %rax /* alignment */
    call pass_return_barrier
    mov %rax, %rcx
    pop %rax
    pop %rax
    jmp *%rcx
    .size return_barrier, . - return_barrier

    .section .note.GNU-stack, "", @progbits
