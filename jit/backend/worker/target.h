/* All that the emitter knows about the CPU. Each folder under jit/backend/arch defines it once. */
#ifndef KILN_TARGET_H
#define KILN_TARGET_H
#include "vm/base/base.h"

/* Lists end with NULL. The strings of code are templates of GCC's extended asm. */
typedef struct {
    const char *const *options;
    const char *optimizing_option; /* for every effort but the quick one; may be NULL */
    const char *cpu_option;        /* the instruction set of this machine */
    const char *thread_register;
    bool has_bit_count;
    bool swap_needs_fence;       /* or a compare-and-swap that fails could read before an earlier volatile store */
    bool calls_reach_low_memory; /* a direct call gets from anywhere in the code cache to any low hole */

    /* Each @ stands for the hole's symbol. */
    const char *load_hole_64, *load_hole_32; /* into %0 */
    const char *compare_with_hole;           /* the 32 bits of %1, to set the zero flag; NULL if GCC does as well */
    const char *before_entry_call;           /* plain assembly that aligns the call for patching */
    const char *store_fence;
    const char *float_root, *double_root; /* of %1, into %0 */
    const char *float_constraint;         /* a vector register */

    const char *poll_test;            /* goes to 2f if the poll word is set */
    const char *lone_bit_test;        /* follows poll_test, and goes to 4f unless the word is LONE_POLL_BIT */
    const char *leave;                /* pops the frame and returns; it has call_stub's operand */
    const char *jump;                 /* the mnemonic */
    const char *call_stub;            /* ends with the call */
    bool stub_needs_caller_stack;     /* call_stub's %0 is then the stack pointer of the frame's caller */
    const char *const *exit_clobbers; /* besides memory */
} Target;

Target target_describe(void);
#endif
