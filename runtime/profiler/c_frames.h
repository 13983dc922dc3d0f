/* Finds the Java code under the C frames of a thread that a signal has interrupted. */
#ifndef KILN_PROFILER_C_FRAMES_H
#define KILN_PROFILER_C_FRAMES_H
#include "runtime/profiler/registers.h"
#include "vm/base/layout.h"

/* Compiled code, tier 2, handlers and stubs: all that runs with Java's calling convention. */
static inline bool is_java_code(uintptr_t pc)
{
    return pc && pc < CODE_CACHE_END;
}

void c_frames_init(void);
/* The record that the outermost of the C frames on top would have; zeros if Java code has not called them. Outside a
 * signal's handler the registers are zeros. */
NativeFrame c_frames_unwind(const JavaStack *stack, const Registers *registers);
#endif
