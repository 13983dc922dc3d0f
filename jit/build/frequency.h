/* How often the parts of a method run, from its profile where it has one and from its shape elsewhere. */
#ifndef KILN_FREQUENCY_H
#define KILN_FREQUENCY_H
#include "jit/build/flow.h"

/* Gives each block its edges' probabilities and each loop its trips. Returns the iterations of all loops for each
 * entry. */
float flow_estimate(Arena *arena, const Flow *flow, const Method *method, bool reads_profile);

/* What is left of a method without the paths that have never been taken. */
typedef struct {
    uint32_t size; /* in instructions, of which a call counts as several */
    bool allocates, calls, loops;
} Outline;
Outline method_outline(const Method *method);

#define MAX_FREQUENCY 1e9F /* keeps deep nests finite */

/* With fewer runs than this, a count of zero says too little. */
enum { MIN_RUNS_TO_PRUNE = 40 };
#endif
