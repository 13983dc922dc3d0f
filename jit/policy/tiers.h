/* Counts what methods do, asks the tier policy when to profile, compile and compile again, and has that done. */
#ifndef KILN_TIERS_H
#define KILN_TIERS_H
#include "jit/policy/queue.h"
#include "jit/policy/tier_policy.h"
#include "jit/stitch/stitch.h"

/* Events that a countdown in the Method has measured. */
typedef struct {
    uint64_t count;  /* up to its last refill */
    int32_t granted; /* what it was refilled with */
} Counter;

/* In metadata, so it does not point at code. */
typedef struct MethodTiers {
    Counter calls, loops; /* since profiling began */
    uint64_t failed_guards;
    Activity at_restart; /* when the method last lost its code */
    uint64_t calls_at_last_loop, loops_in_this_call;
    Stitched stitched;
    uint32_t recompile_count;
    uint32_t compiled_nodes;
    bool is_queued[2]; /* waiting or being compiled: for the standard entry, and for a loop */
    bool was_requested, is_unstitchable, is_uncompilable, is_hot_spot;
    bool has_hurried_code, has_hot_spot_code; /* how its tier-4 code for the standard entry was compiled */
} MethodTiers;

void tiers_init(void);
void tiers_start(void);

/* The hooks of vm/base/hooks.h, which tier 3 calls too. */
void tiers_method_is_hot(Thread *t, Method *method);
uintptr_t tiers_loop_is_hot(Thread *t, Method *method, const Insn *header);
/* For tier-3 code: whether to leave for the interpreter, which will find better code for this loop. */
bool tiers_loop_should_leave(Thread *t, Method *method, const Insn *header);

/* A frame of this code is about to be deoptimized because of the guard. May reach a safepoint. */
void tiers_guard_failed(Thread *t, Code *code, const GuardInfo *guard);
void tiers_method_is_sampled(Thread *t, Method *method, double time_share, bool is_hot_spot); /* with jit_lock */
void tiers_code_lost(Method *method);                                                         /* with jit_lock */

/* With jit_lock. The first gives a translated method its record, and the second its profile too, unless it has them. */
MethodTiers *tiers_adopt(Method *method);
MethodTiers *tiers_warm_up(Method *method);
int tiers_current(const Method *method); /* in which its next call will run: 0, 2, 3 or 4 */
bool tiers_stitch(Method *method);       /* false if it cannot have tier 2 */
void tiers_drop_stitched(Method *method);
void tiers_use_compiled(Method *method, uintptr_t register_entry);
Activity tiers_activity(const Method *method);
uint64_t tiers_heat(const Method *method); /* its calls and iterations, as one number of calls */

/* For the compiler. */
uint64_t tiers_iterations_per_call(const Method *method);
uint32_t tiers_compiled_nodes(const Method *method); /* of its tier-4 code; 0 if it has none */
bool tiers_may_speculate(const Method *method);
int tiers_last(void);
#endif
