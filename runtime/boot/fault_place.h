/* Where a thread was when a signal came. */
#ifndef KILN_FAULT_PLACE_H
#define KILN_FAULT_PLACE_H
#include <ucontext.h>

#include "vm/base/base.h"

typedef struct {
    uintptr_t pc, frame_pointer;
} FaultPlace;

FaultPlace fault_place(const ucontext_t *context);

/* Once the handler returns, the faulting frame is gone, and function(argument) runs in its place and returns for it.
 * False if the CPU's frame record does not say where the frame ends. */
bool fault_replace_frame(ucontext_t *context, uintptr_t function, uint64_t argument);
#endif
