/* The compiler threads. Each builds, optimises and lowers a batch of methods, has its worker compile them, and installs
 * the result. */
#ifndef KILN_COMPILER_H
#define KILN_COMPILER_H
#include "vm/base/base.h"

/* Starts them unless they run already. False if nothing can be compiled any more. Needs jit_lock. */
bool compiler_start(void);
uint32_t compiler_count(void);
int64_t compiler_busy_nanos(void); /* summed over the threads, with the time that they wait for their workers */
#endif
