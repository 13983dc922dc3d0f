/* Exits from compiled code (docs/execution-contract.md): which one was taken, and where its operands are. */
#ifndef KILN_EXIT_H
#define KILN_EXIT_H
#include "jit/cache/code_cache.h"
#include "vm/thread/thread.h"

/* The registers that the stub saved, on the native stack. */
typedef struct ExitContext ExitContext;

/* One copy of an exit in machine code; GCC may have made several. */
typedef struct ExitRecord ExitRecord;

/* Returns 0 to resume after the exit. Otherwise the compiled frame is popped, and the function at that address runs in
 * its place, with no arguments: it returns straight to the frame's caller. */
typedef uintptr_t ExitHandler(Thread *t, const ExitContext *context);
void exit_set_handler(ExitHandler *handler);

/* The stub's own frame record: its return address is in the compiled code, and its caller is the compiled frame. */
const NativeFrame *exit_stub_frame(const ExitContext *context);

/* The exit that this return address belongs to: the stub's own, or that of a CALL, whose exit is the POLL after it. */
const ExitRecord *exit_at(const MachineCode *machine_code, uintptr_t return_address);
uint32_t exit_number(const ExitRecord *record);
/* The bits of an operand; the upper half of a 32-bit one is undefined. It may be read from the heap, so read every
 * operand before any safepoint. */
uint64_t exit_operand(const ExitContext *context, const ExitRecord *record, uint32_t index);
#endif
