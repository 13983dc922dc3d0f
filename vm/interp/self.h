/* The current thread, in the register where Java code keeps it: for libkiln-low.so, and for C that Java code calls
 * directly. A file that includes this never saves or restores that register, so a continuation that is resumed on
 * another thread can return through its functions. */
#ifndef KILN_SELF_H
#define KILN_SELF_H
#include "vm/thread/thread.h"

#ifdef __aarch64__
#include "vm/interp/arch/aarch64/thread_register.h"
#else
#include "vm/interp/arch/x86_64/thread_register.h"
#endif

#ifdef __clang__ /* which only lints this code, and has no such variables */
extern Thread *self;
#else
register Thread *self __asm__(THREAD_REGISTER);
#endif

static inline uint32_t self_poll(void)
{
    return atomic_load_explicit(&self->poll, memory_order_relaxed);
}
#endif
