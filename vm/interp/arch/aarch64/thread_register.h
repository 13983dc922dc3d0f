#define THREAD_REGISTER "x28"

/* Zeroes the registers that C preserves and Java code does not. */
#define CLEAR_C_PRESERVED_REGISTERS()                                                           \
    __asm__ volatile(".irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27\nmov \\r, xzr\n.endr" \
                     :                                                                          \
                     :                                                                          \
                     : "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27")
