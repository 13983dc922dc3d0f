/* Installs the code of earlier runs. A thread of its own waits until each recorded method has run and its record is
 * ready, builds the same graph again, and takes the machine code from the disk cache. It never calls GCC. */
#ifndef KILN_WARM_START_H
#define KILN_WARM_START_H
#include "vm/base/base.h"

/* These two need jit_lock. */
void warm_start_begin_if_due(void); /* a run that is over in a few milliseconds would gain nothing */
bool warm_start_expects(const Method *method, uint32_t entry_index); /* code that is worth waiting for */

void warm_start_forget_unloaded(void);
#endif
