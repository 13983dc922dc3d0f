/* -XX:MakeJdkCode: makes the tier-4 code that is shipped beside the boot snapshot (docs/snapshot.md). The training runs
 * in tiers 0 and 2, so that each method has a profile of its own, and the hottest are compiled when it has ended. */
#ifndef KILN_JDK_CODE_H
#define KILN_JDK_CODE_H
#include "vm/base/base.h"

void jdk_code_begin(void); /* before the main class is loaded */
void jdk_code_finish(Thread *t);
#endif
