/* A stack walk for the calling thread that may have been interrupted anywhere. Unlike vm/interp/stack_walk.h it trusts
 * nothing: it checks each pointer before it follows it, and gives up at a frame that is half made. */
#ifndef KILN_WARY_WALK_H
#define KILN_WARY_WALK_H
#include "jit/policy/code.h"
#include "runtime/profiler/top_frame.h"
#include "vm/interp/frame.h"

/* These take any value. */
const Code *compiled_code_at(uintptr_t pc); /* of tier 3 or 4; or NULL */
bool is_native_frame(const JavaStack *stack, const NativeFrame *frame);
bool is_slot_frame(const JavaStack *stack, const Value *fp);
bool frame_runs(const JavaStack *stack, const Value *fp, const Insn *ip);

enum { MOST_SAMPLED_FRAMES = 2048 };

typedef struct {
    CodePosition frames[MOST_SAMPLED_FRAMES]; /* innermost first */
    uint32_t count;
    const char *missing; /* a name for the frames below those, or NULL if there are none */
} SampledStack;

void wary_walk(const Thread *t, TopFrame top, SampledStack *sampled);
#endif
