/* Waiting for a word of memory to change, with no regard for safepoints. */
#ifndef KILN_FUTEX_H
#define KILN_FUTEX_H
#include "vm/base/base.h"

/* Deadlines are on the clock of monotonic_nanos. */
#define NO_DEADLINE INT64_MAX
enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };
int64_t deadline_after(int64_t count, int64_t unit_nanos); /* saturates */

/* Sleeps if the word holds `expected`, and may wake for no reason. False once the deadline has passed. */
bool futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline);
void futex_wake_all(_Atomic uint32_t *word);

void spin_pause(void); /* one step of a busy wait */
#endif
