/* Memory that maps a file raises SIGBUS where the file has been cut short, or cannot be read. */
#ifndef KILN_MAPPED_FAULTS_H
#define KILN_MAPPED_FAULTS_H
#include "vm/base/base.h"

/* For GCC's own setjmp, which takes a few stores. The handler blocks no signal, so there is no mask to restore. */
typedef void *Recovery[5];
extern _Thread_local void **volatile bus_error_recovery __attribute__((tls_model("initial-exec")));

static inline void recovery_end(UNUSED Recovery *recovery)
{
    atomic_signal_fence(memory_order_seq_cst);
    bus_error_recovery = NULL;
}

/* A bus error in the rest of the function makes it return `result`. It may take no lock and reach no safepoint. */
#define RECOVER_FROM_BUS_ERROR(result)                        \
    Recovery recovery __attribute__((cleanup(recovery_end))); \
    if (__builtin_setjmp(recovery))                           \
        return result;                                        \
    bus_error_recovery = recovery;                            \
    atomic_signal_fence(memory_order_seq_cst)
#endif
