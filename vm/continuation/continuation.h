/* Continuations: flows of Java execution with stacks of their own, which any thread may resume (docs/threads.md).
 *
 * What may yield returns the Thread that it goes on with, and the caller's own is stale from then on. Every C function
 * between Java code and a yield must be in a file that includes vm/interp/self.h.
 *
 * The stacks move too. So such a function keeps no address in either across the yield, and must not have a local whose
 * address is taken, even in what it inlines: GCC may compute that address once and for all. */
#ifndef KILN_CONTINUATION_H
#define KILN_CONTINUATION_H
#include "vm/thread/thread.h"

typedef enum __attribute__((packed)) {
    CONTINUATION_FREE,
    CONTINUATION_MOUNTED,
    CONTINUATION_SUSPENDED,
} ContinuationState;

typedef struct Continuation {
    /* The side that is not running: its own while it is suspended, and its caller's while it is mounted. */
    JavaStack stack;
    void *sp; /* a frame record is here */

    Object *object;         /* the jdk.internal.vm.Continuation */
    Object *virtual_thread; /* NULL if it is not the body of one */
    Object *blocked_on;     /* Thread.blocked_on, while it is suspended */
    struct Continuation *parent;
    uint32_t number; /* vm/continuation/records.h */
    uint32_t pin_count;
    uint32_t outer_lock_count; /* how many locks its thread held when it was mounted */
    _Atomic ContinuationState state;
    atomic_flag claim;

    /* stacks.c */
    bool keeps_slice;
    struct Slice *slice; /* NULL while it is frozen */
    union {
        char *buffer;
        struct Continuation *next_free;
    };
    uint32_t buffer_bytes, frozen_bytes, copied_bytes;
    /* roots.c */
    bool is_recent;
    struct Continuation *next_recent;
} Continuation;

/* The numbers of Continuation.pinnedReason. */
typedef enum { NOT_PINNED = 0, PINNED_CRITICAL_SECTION = 2, PINNED_NATIVE = 3, PINNED_MONITOR = 4 } PinReason;

/* Both fail if there is no address space left. It must then be started, or resumed, before the next safepoint. */
Continuation *continuation_new(Object *object, Object *virtual_thread);
bool continuation_thaw(Continuation *c);
/* Both return true once it has ended and is gone, with its exception pending if any, and false once it yields. */
bool continuation_start(Thread *t, Continuation *c, Method *method, const Value *args);
bool continuation_resume(Thread *t, Continuation *c);

/* Why the thread's continuations, from the innermost out to this one, cannot yield. */
PinReason continuation_pin_reason(const Thread *t, const Continuation *outermost);
/* Suspends the innermost, which must not be pinned. */
Thread *continuation_yield(Thread *t);

/* The mounted virtual thread's continuation, or NULL. */
Continuation *thread_virtual_continuation(const Thread *t);
/* Where the platform thread's own frames and locks are, below those of any virtual thread. */
const JavaStack *thread_own_stack(const Thread *t);

/* Those in use, with the world stopped: for (const Continuation *c = NULL; (c = continuation_after(c));) */
Continuation *continuation_after(const Continuation *c);
Continuation *continuation_at(uint32_t number);

/* Keeps other threads from resuming it. No safepoint may be reached meanwhile. */
void continuation_claim(Continuation *c);
void continuation_release(Continuation *c);
#endif
