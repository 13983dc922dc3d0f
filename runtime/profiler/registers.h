/* What the CPU says of a thread that a signal has interrupted. */
#ifndef KILN_PROFILER_REGISTERS_H
#define KILN_PROFILER_REGISTERS_H
#include <ucontext.h>

#include "vm/thread/thread.h"

typedef struct {
    uintptr_t pc;
    const NativeFrame *frame;
    uintptr_t leaf_return_address; /* where the function returns to if it has no frame */
    const Value *handler_fp;       /* the register in which a handler gets its fp */
    const uintptr_t *integers;
    uint32_t integer_count;
} Registers;

Registers registers_of(const ucontext_t *context);

/* For a pc in the compiled function at `entry`: 0 if the frame pointer is that function's. Otherwise, as in a prologue,
 * it is still the caller's, and this is the return address. */
uintptr_t frameless_return_address(const ucontext_t *context, uintptr_t entry);

/* The numbers that object files use for two registers, and for the CPU. */
extern const uint8_t dwarf_frame_pointer, dwarf_return_address;
extern const uint16_t elf_machine;
#endif
