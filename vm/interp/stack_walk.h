/* Walks the Java frames of a thread from the top, inlined ones too. The thread is the caller's own, or stopped. */
#ifndef KILN_STACK_WALK_H
#define KILN_STACK_WALK_H
#include "vm/thread/thread.h"

typedef struct {
    Method *method;
    int32_t bci;                     /* -1 in a native method */
    Value *fp;                       /* NULL in a compiled frame */
    const Insn *ip;                  /* of an interpreted frame */
    uintptr_t return_address;        /* into a compiled frame; 0 in an interpreted one */
    const NativeFrame *callee_frame; /* the record that holds it */

    /* The rest is the walk's own. A copy of the struct continues from the same place. */
    const JavaStack *stack;
    Anchor next;
    const CodePosition *inlined;
    uint32_t inlined_count;
} StackWalk;

/* for (StackWalk walk = stack_walk_begin(t); stack_walk_next(&walk);) */
StackWalk stack_walk_begin(const Thread *t);

static inline StackWalk stack_walk_of(const JavaStack *stack)
{
    return (StackWalk){.stack = stack, .next = {stack->anchor.fp, stack->anchor.ip, stack->anchor.native_frame}};
}

/* The two halves of stack_walk_next. */
bool stack_walk_next_frame(StackWalk *walk);
static inline bool stack_walk_next_inlined(StackWalk *walk)
{
    if (!walk->inlined_count)
        return false;
    walk->method = walk->inlined->method;
    walk->bci = walk->inlined->bci;
    walk->inlined++;
    walk->inlined_count--;
    return true;
}

static inline bool stack_walk_next(StackWalk *walk)
{
    return stack_walk_next_inlined(walk) || stack_walk_next_frame(walk);
}

/* Takes a compiled frame as one, sets no method and no bci, and stays within one JavaStack. */
bool stack_walk_next_physical(StackWalk *walk);

/* The stack's locks, and the references in its interpreter frames. */
void stack_visit_roots(const JavaStack *stack, RootVisitor *visit, void *context);
/* The objects that keep the classes of its frames loaded. */
void stack_visit_loaders(const JavaStack *stack, RootVisitor *visit, void *context);

/* Every compiled frame of every thread and continuation. The world is stopped. */
void stack_visit_compiled_frames(void (*visit)(uintptr_t return_address, void *context), void *context);
/* Has every stack look for invalid frames before it goes on, through POLL_INVALIDATED. The world is stopped. */
void stack_announce_invalidation(void);
extern uint32_t stack_invalidation_count;
#endif
