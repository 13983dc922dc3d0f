/* Finds the program's hot spots, the few methods that deserve to be compiled again with far more inlining; its warm
 * spots, which get more inlining when GCC has nothing else to do; and the methods that were compiled in a hurry but
 * still run.
 *
 * Tier-4 code counts nothing, and the method that builds a stream is cold by every count though all the time is spent
 * below it. So a thread stops the world now and then and looks at the stacks. */
#ifndef KILN_SAMPLER_H
#define KILN_SAMPLER_H
#include <stdbool.h>

bool sampler_is_wanted(void); /* by the flags */
void sampler_start(void);
void sampler_note_new_code(void); /* the program may have entered a new phase, so samples become frequent again */
#endif
