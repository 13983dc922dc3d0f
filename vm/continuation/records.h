/* The Continuation records. Each has a number, by which its Java object names it, and is only ever reused as another.
 */
#ifndef KILN_CONTINUATION_RECORDS_H
#define KILN_CONTINUATION_RECORDS_H
#include "vm/continuation/continuation.h"

Continuation *record_take(void); /* a free one; NULL if there are too many */
void record_give_back(Continuation *c);
#endif
