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
bool stack_walk_next(StackWalk *walk);
/* Takes a compiled frame as one, and sets no method and no bci. */
bool stack_walk_next_physical(StackWalk *walk);

/* The references in the thread's interpreter frames. */
void stack_visit_roots(Thread *t, RootVisitor *visit, void *context);
#endif
