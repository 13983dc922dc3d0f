/* Decides which of the methods that the sampler finds are compiled again at a higher grade. */
#ifndef KILN_UPGRADES_H
#define KILN_UPGRADES_H
#include "jit/policy/code.h"

/* With jit_lock. `running` is the code of the sampled frame, or NULL if it is not compiled. */
void upgrades_consider(Thread *t, Method *method, const Code *running, Grade deserved, double time_share);
#endif
