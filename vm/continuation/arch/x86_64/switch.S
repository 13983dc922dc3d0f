/* See exchange_stacks and call_on_stack in vm/continuation/continuation.c. */
.macro leave_stack
    push %rbx
    push %r12
    push %r13
    push %r14
    push %rbp
    mov (%rdi), %rax
    mov %rsp, (%rdi)
    mov %rax, %rsp
.endm

    .text
    .globl exchange_stacks
    .hidden exchange_stacks
    .type exchange_stacks, @function
exchange_stacks:
    leave_stack
.Larrive:
    pop %rbp
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    ret
    .size exchange_stacks, . - exchange_stacks

    .globl call_on_stack
    .hidden call_on_stack
    .type call_on_stack, @function
call_on_stack:
    leave_stack
    mov %rdi, %rbx
    mov %rdx, %rdi
    xor %ebp, %ebp
    xor %r12d, %r12d /* the caller's objects must not look like the new stack's */
    xor %r13d, %r13d
    xor %r14d, %r14d
    call *%rsi
    mov (%rbx), %rsp
    jmp .Larrive
    .size call_on_stack, . - call_on_stack

    .section .note.GNU-stack, "", @progbits
