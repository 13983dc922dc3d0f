/* Mounting and yielding. The side that mounts does all the bookkeeping, before it switches stacks and after. */
#include "vm/interp/self.h"

#include "vm/base/sanitizer.h"
#include "vm/continuation/roots.h"
#include "vm/continuation/stacks.h"
#include "vm/interp/low.h"
#include "vm/interp/stack_walk.h"

/* In switch.S. Both push the callee-saved registers but the thread's, the frame pointer last, and exchange
 * the stack pointer with `*sp`. The first then pops them. The second calls `body`, and goes back to `*sp` when that
 * returns. */
void exchange_stacks(void **sp);
void call_on_stack(void **sp, void (*body)(void *argument), void *argument);

Continuation *continuation_new(Object *object, Object *virtual_thread)
{
    Continuation *c = stacks_take();
    if (c) {
        c->object = object;
        c->virtual_thread = virtual_thread;
        c->pin_count = 0;
        c->stack.invalidations_seen = stack_invalidation_count;
    }
    return c;
}

bool continuation_thaw(Continuation *c)
{
    return stacks_resume(c);
}

static void swap_lock_stacks(JavaStack *a, JavaStack *b)
{
    JavaStack old_a = *a;
    a->locks_base = b->locks_base, a->locks_top = b->locks_top, a->locks_end = b->locks_end;
    b->locks_base = old_a.locks_base, b->locks_top = old_a.locks_top, b->locks_end = old_a.locks_end;
}

static void swap_java_stacks(Thread *t, Continuation *c)
{
    JavaStack leaving = t->stack;
    leaving.invalidations_seen = stack_invalidation_count - (t->poll & POLL_INVALIDATED ? 1 : 0);
    t->stack = c->stack;
    c->stack = leaving;
    if (t->stack.invalidations_seen != stack_invalidation_count)
        atomic_fetch_or(&t->poll, POLL_INVALIDATED);
    /* Locks belong to a thread, so any other continuation uses those of its caller. */
    if (!c->virtual_thread)
        swap_lock_stacks(&t->stack, &c->stack);
}

static void mount(Thread *t, Continuation *c)
{
    continuation_note_run(c);
    c->outer_lock_count = (uint32_t)(t->stack.locks_top - t->stack.locks_base);
    swap_java_stacks(t, c);
    t->stack.outer = c->virtual_thread ? NULL : &c->stack;
    t->blocked_on = c->blocked_on;
    c->blocked_on = NULL;
    c->parent = t->continuation;
    t->continuation = c;
}

static bool unmount(Thread *t, Continuation *c)
{
    self = t; /* one that has ended went through enter_java, which restored the thread that it started on */
    t->continuation = c->parent;
    c->blocked_on = t->blocked_on;
    t->blocked_on = NULL;
    t->stack.outer = NULL;
    swap_java_stacks(t, c);
    bool has_ended = !c->stack.anchor.fp;
    if (has_ended)
        stacks_finish(c);
    else
        stacks_suspend(c);
    return has_ended;
}

static StackBounds native_bounds(const JavaStack *stack)
{
    const char *low = stack->native_limit - NATIVE_RESERVE_BYTES;
    return (StackBounds){low, (size_t)(stack->native_base - low)};
}

typedef struct {
    Method *method;
    const Value *args;
} FirstCall;

static void make_first_call(void *argument)
{
    const FirstCall *call = argument;
    enter_java(self, call->method, call->args); /* not java_call, which would pin it */
}

bool continuation_start(Thread *t, Continuation *c, Method *method, const Value *args)
{
    mount(t, c);
    StackBounds own = sanitizer_use_stack(native_bounds(&t->stack));
    call_on_stack(&c->sp, make_first_call, &(FirstCall){method, args});
    sanitizer_use_stack(own);
    return unmount(t, c);
}

bool continuation_resume(Thread *t, Continuation *c)
{
    mount(t, c);
    StackBounds own = sanitizer_use_stack(native_bounds(&t->stack));
    exchange_stacks(&c->sp);
    sanitizer_use_stack(own);
    return unmount(t, c);
}

Thread *continuation_yield(Thread *t)
{
    exchange_stacks(&t->continuation->sp);
    return self;
}

PinReason continuation_pin_reason(const Thread *t, const Continuation *outermost)
{
    const JavaStack *own = &t->stack;
    for (const Continuation *c = t->continuation;; own = &c->stack, c = c->parent) {
        if (c->pin_count)
            return PINNED_CRITICAL_SECTION;
        if (own->calls_from_c)
            return PINNED_NATIVE;
        if (!c->virtual_thread && t->stack.locks_top - t->stack.locks_base > c->outer_lock_count)
            return PINNED_MONITOR;
        if (c == outermost)
            return NOT_PINNED;
    }
}

Continuation *thread_virtual_continuation(const Thread *t)
{
    Continuation *c = t->continuation;
    while (c && !c->virtual_thread)
        c = c->parent;
    return c;
}

const JavaStack *thread_own_stack(const Thread *t)
{
    const Continuation *c = thread_virtual_continuation(t);
    return c ? &c->stack : &t->stack;
}
