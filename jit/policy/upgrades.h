/* Decides which of the methods that the sampler finds are compiled again at a higher grade. */
#ifndef KILN_UPGRADES_H
#define KILN_UPGRADES_H
#include "jit/policy/code.h"

/* With jit_lock. `running` is the code of the sampled frame, or NULL if it is not compiled. */
void upgrades_consider(Thread *t, Method *method, const Code *running, Grade deserved, double time_share);

/* A sample finds code only at a poll, and a method with one short loop has none, however hot it is. So hurried code
 * whose loops would gain is compiled again whenever a worker has nothing else to do. Both need jit_lock. */
void upgrades_promise(Code *code);
void upgrades_use_idle_worker(Thread *t);
#endif
