/* Finds a thread's frames whose code has become invalid, so that each leaves when control comes back to it. */
#include "jit/deopt/deopt.h"
#include "jit/policy/code.h"
#include "vm/interp/frame.h"
#include "vm/interp/stack_walk.h"

void notice_invalidation_below(Thread *t, const NativeFrame *exit_stub)
{
    JavaStack *stack = &t->stack;
    atomic_fetch_and(&t->poll, ~POLL_INVALIDATED);
    if (stack->barrier_frame)
        stack->barrier_frame->return_address = stack->barrier_return_address;
    stack->barrier_frame = NULL;
    for (StackWalk walk = stack_walk_begin(t); stack_walk_next_physical(&walk);) {
        if (walk.return_address && walk.callee_frame != exit_stub &&
            code_cache_find(walk.return_address)->code->is_invalid) {
            stack->barrier_frame = (NativeFrame *)walk.callee_frame;
            stack->barrier_return_address = walk.return_address;
            stack->barrier_frame->return_address = (uintptr_t)return_barrier;
            return;
        }
    }
}

void notice_invalidation(Thread *t)
{
    notice_invalidation_below(t, NULL);
}
