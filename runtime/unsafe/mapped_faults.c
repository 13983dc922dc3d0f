/* Memory that maps a file raises SIGBUS where the file has been cut short, or cannot be read. */
#include <setjmp.h>

#include "runtime/unsafe/unsafe.h"
#include "vm/exception/memory_fault.h"
#include "vm/interp/call.h"

static _Thread_local sigjmp_buf *volatile recovery;

Value unsafe_run_guarded(Thread *t, Value *args, VmNative *access)
{
    sigjmp_buf here;
    if (sigsetjmp(here, false)) { /* the handler blocks no signal, so there is no mask to restore */
        recovery = NULL;
        memory_fault_throw(t);
        return NO_VALUE;
    }
    recovery = &here;
    Value result = access(t, args);
    recovery = NULL;
    return result;
}

void unsafe_recover_from_bus_error(void)
{
    if (recovery)
        siglongjmp(*recovery, 1);
}
