/* Makes the JIT do at once what its policy would do later, or never. Each fails with an exception pending. */
#ifndef KILN_WHITEBOX_CONTROL_H
#define KILN_WHITEBOX_CONTROL_H
#include "vm/base/base.h"

enum { WHOLE_METHOD = -1 }; /* in place of the bci of a loop */

/* Initialises its class, and translates it. */
bool control_prepare(Thread *t, Method *method);

void control_start_profiling(Thread *t, Method *method);
void control_compile(Thread *t, Method *method, int32_t bci, int tier);
void control_deoptimize(Thread *t, Method *method);
int control_tier(Thread *t, Method *method, int32_t bci);
Object *control_final_ir(Thread *t, Method *method, int32_t bci); /* a String */
#endif
