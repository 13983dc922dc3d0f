/* Choosing and changing the handlers of instructions. */
#ifndef KILN_QUICKEN_H
#define KILN_QUICKEN_H
#include <pthread.h>

#include "vm/code/register_code.h"

/* Held while an instruction that may be running is changed. */
extern pthread_mutex_t quicken_lock;

void handlers_init(void);
Low handler_for(RegisterOp op, Kind kind, uint32_t variant, bool is_profiling);

/* Tier 2 is entered by way of the handlers of instructions. */
static inline bool is_stitched(uintptr_t address)
{
    return address >= STITCHED_BASE && address < STITCHED_END;
}

/* Gives the instructions from `start` up to `end` the handlers that their InsnInfo asks for, each fused with that of
 * the next instruction where there is such a pair. A stitched handler stays. */
void handlers_choose(RegisterCode *code, uint32_t start, uint32_t end, bool is_profiling);
#endif
