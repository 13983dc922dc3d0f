/* The lock stack knows nothing of frames, so its entries are dealt out to them by counting how many monitors each
 * frame's code holds at its position. Locks that the compiler removed or that JNI took can shift the count. */
#include "vm/thread/lock_report.h"

#include <sys/param.h>

#include "vm/code/unlock_walk.h"
#include "vm/continuation/continuation.h"
#include "vm/exception/backtrace.h"
#include "vm/interp/stack_walk.h"
#include "vm/thread/monitor.h"

Object *monitor_owner(const Object *monitor)
{
    for (const Thread *t = thread_list(); t; t = t->next) {
        if (t->blocked_on != monitor && monitor_is_held(t, monitor))
            return t->current_thread;
        if (thread_virtual_continuation(t) && stack_has_lock(thread_own_stack(t), monitor))
            return t->carrier_thread;
    }
    for (const Continuation *c = NULL; (c = continuation_after(c));)
        if (c->state == CONTINUATION_SUSPENDED && c->blocked_on != monitor && stack_has_lock(&c->stack, monitor))
            return c->virtual_thread;
    return NULL;
}

static uint32_t locks_at_insn(const RegisterCode *code, uint32_t index)
{
    uint32_t count = 0;
    for (UnlockWalk walk = {.code = code, .insn_index = index}; unlock_walk_next(&walk);)
        count++;
    return count;
}

static uint32_t locks_in_frame(const Method *method, int32_t bci)
{
    const RegisterCode *code = method->code;
    if (!code)
        return (method->access & ACC_SYNCHRONIZED) != 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index < code->insn_count; index = insn_following(code, index))
        if (code->info[index].bci == bci)
            count = MAX(count, locks_at_insn(code, index));
    return count;
}

const HeldMonitor *monitors_held(Arena *arena, const JavaStack *stack, uint32_t *count)
{
    *count = (uint32_t)(stack->locks_top - stack->locks_base);
    VEC(int32_t) depths = {0}; /* one for each lock that the code holds, innermost first */
    int32_t depth = 0;
    for (StackWalk walk = stack_walk_of(stack); *count && stack_walk_next(&walk);) {
        for (uint32_t i = locks_in_frame(walk.method, walk.bci); i > 0; i--)
            VEC_PUSH(arena, depths, depth);
        depth += backtrace_shows(walk.method);
    }
    HeldMonitor *held = ARENA_NEW(arena, HeldMonitor, *count);
    for (uint32_t i = 0; i < *count; i++)
        held[*count - 1 - i] =
            (HeldMonitor){lock_entry_object(stack->locks_base[i]), depths.count ? VEC_POP(depths) : -1};
    return held;
}
