/* -XX:ReplayCompilation: makes the compiles of a file, in its order, and no others. Each is made at the first
 * checkpoint at which its record is ready, while the thread that came there waits, so nothing depends on time. */
#ifndef KILN_REPLAYER_H
#define KILN_REPLAYER_H
#include "vm/base/base.h"

void replayer_start(const char *path);
bool replayer_has_tier_2(void);
void replayer_advance(Thread *t, uint64_t checkpoint, bool is_urgent);
void replayer_end(Thread *t);
#endif
