#define THREAD_REGISTER "r15"

/* Zeroes the registers that C preserves and Java code does not. */
#define CLEAR_C_PRESERVED_REGISTERS() \
    __asm__ volatile(".irp r, ebx, r12d, r13d, r14d\nxor %%\\r, %%\\r\n.endr" : : : "rbx", "r12", "r13", "r14", "cc")
