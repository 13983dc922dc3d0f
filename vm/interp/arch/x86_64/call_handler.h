/* See vm/interp/handlers/linkage.h. The word at the stack pointer is of no use to a handler, so a call from one writes
 * over it. */
#define IP_REGISTER "rdi"
#define FP_REGISTER "rsi"
#define RESULT_REGISTER "rdx"
#define TARGET_REGISTER "rax"

#define CALL_FROM_HANDLER "lea 1f(%%rip), %%rcx\nmov %%ecx, %c[offset](%%rsi)\npop %%rcx\ncall *%%rax\n1:"
#define CALL_FROM_HANDLER_CLOBBERS                                                                               \
    "rbx", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", \
        "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

#define CALL_FROM_ENTRY \
    "lea 1f(%%rip), %%rcx\nmov %%ecx, %c[offset](%%rsi)\nmov %%ecx, %[copy]\ncall *%%rax\n1: pop %%rcx"
#define CALL_FROM_ENTRY_CLOBBERS CALL_FROM_HANDLER_CLOBBERS
