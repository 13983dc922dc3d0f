#include "jit/backend/worker/target.h"

#include "jit/backend/object_file.h"

static const char *const options[] = {
    "-ffixed-r15",
    "-fcall-used-rbx",
    "-fcall-used-r12",
    "-fcall-used-r13",
    "-fcall-used-r14",
    "-mno-red-zone", /* an exit's call would overwrite it */
    "-mno-omit-leaf-frame-pointer",
    "-fcf-protection=none",
    "-mtune=generic",
    NULL,
};

static const char *const exit_clobbers[] = {"cc", NULL};

Target target_describe(void)
{
    /* Every CPU that has these has the rest of x86-64-v3. */
    bool is_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    return (Target){
        .options = options,
        /* A frame that is realigned is addressed by the stack pointer. After a call that is known at once, whereas the
         * frame pointer has yet to come back from memory. */
        .optimizing_option = "-mincoming-stack-boundary=3",
        .cpu_option = is_v3 ? "-march=x86-64-v3" : "-march=x86-64",
        .thread_register = "r15",
        .has_bit_count = is_v3,
        .calls_reach_low_memory = true,
        .load_hole_64 = "movabsq $@,%0",
        .load_hole_32 = "movl $@,%0",
        .compare_with_hole = "cmpl $@,%1",
        .before_entry_call = ".p2align 3,,4\n",
        .store_fence = "",
        .float_root = is_v3 ? "vsqrtss %1,%1,%0" : "sqrtss %1,%0",
        .double_root = is_v3 ? "vsqrtsd %1,%1,%0" : "sqrtsd %1,%0",
        .float_constraint = "x",
        .poll_test = "cmpl $0,(%%r15)\njne 2f",
        .lone_bit_test = "cmpl $1,(%%r15)\njne 4f",
        .leave = "leave\nret",
        .jump = "jmp",
        .call_stub = "call " EXIT_STUB_SYMBOL,
        .exit_clobbers = exit_clobbers,
    };
}
