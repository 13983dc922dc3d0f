/* Where a thread was when a signal came. */
#ifndef KILN_FAULT_PLACE_H
#define KILN_FAULT_PLACE_H
#include <ucontext.h>

#include "vm/base/base.h"

typedef struct {
    uintptr_t pc, frame_pointer;
} FaultPlace;

FaultPlace fault_place(const ucontext_t *context);
/* Moves the thread past the access that has faulted; false if it is none. A loaded integer becomes 0, since the code
 * may rely on its range. */
bool fault_skip_access(ucontext_t *context);
#endif
