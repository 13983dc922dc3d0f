/* The Continuation records. Each has a number, by which its Java object names it, and is only ever reused as another.
 */
#ifndef KILN_CONTINUATION_RECORDS_H
#define KILN_CONTINUATION_RECORDS_H
#include "vm/continuation/continuation.h"

Continuation *record_take(void); /* a free one; NULL if there are too many */
void record_give_back(Continuation *c);
/* Gives back the memory of long rows of free ones, which then reads as zero. The world is stopped, and no free record
 * is listed as recent (roots.c). */
void records_release_unused(void);
#endif
