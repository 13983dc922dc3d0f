/* Finds the monitors that a frame holds at an instruction, innermost first. It follows the handlers that unlock and
 * throw again, as those of synchronized methods and blocks do. */
#ifndef KILN_UNLOCK_WALK_H
#define KILN_UNLOCK_WALK_H
#include "vm/code/register_code.h"

typedef struct {
    const RegisterCode *code;
    uint32_t insn_index;
    uint32_t catch_index; /* starts at 0 */
} UnlockWalk;

/* The next instruction that would unlock, or NULL. */
static inline const Insn *unlock_walk_next(UnlockWalk *walk)
{
    const RegisterCode *code = walk->code;
    while (walk->catch_index < code->catch_count) {
        const CatchRange *range = &code->catches[walk->catch_index++];
        uint32_t unlock = range->handler + (code->info[range->handler].op == RC_MOVE);
        if (catch_covers(range, walk->insn_index) && code->info[unlock].op == RC_MONITOR_EXIT) {
            walk->insn_index = unlock + 1;
            return &code->insns[unlock];
        }
    }
    return NULL;
}
#endif
