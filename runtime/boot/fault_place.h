/* Where a thread was when a signal came. */
#ifndef KILN_FAULT_PLACE_H
#define KILN_FAULT_PLACE_H
#include <ucontext.h>

#include "vm/base/base.h"

typedef struct {
    uintptr_t pc, frame_pointer;
} FaultPlace;

FaultPlace fault_place(const ucontext_t *context);
#endif
