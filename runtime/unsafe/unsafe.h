/* What the natives of jdk.internal.misc.Unsafe share. args[0] is always the Unsafe itself. */
#ifndef KILN_UNSAFE_H
#define KILN_UNSAFE_H
#include "vm/interp/call.h"
#include "vm/interp/vm_native.h"

#define UNSAFE "jdk/internal/misc/Unsafe"

/* From two arguments: an object and an offset in it, or null and an address. */
static inline void *unsafe_address(const Value *base_and_offset)
{
    return (void *)((uintptr_t)base_and_offset[0].ref + base_and_offset[1].bits);
}

/* Runs an access that takes no lock and reaches no safepoint. A bus error in it becomes an InternalError. */
Value unsafe_run_guarded(Thread *t, Value *args, VmNative *access);
void unsafe_recover_from_bus_error(void); /* for the signal's handler; returns if the thread is in no such access */

/* Defines <access>_guarded, for an access that may reach outside the heap if `condition` holds. */
#define DEFINE_GUARDED(access, condition)                                           \
    static Value access##_guarded(Thread *t, Value *args)                           \
    {                                                                               \
        return (condition) ? unsafe_run_guarded(t, args, access) : access(t, args); \
    }

/* The parts of unsafe_natives_register. */
void unsafe_access_register(void);
void unsafe_classes_register(void);
void unsafe_memory_register(void);
void perf_natives_register(void);
#endif
