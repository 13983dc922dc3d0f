/* The memory that continuations run in. A slice holds two stacks, which start from the same point and grow apart, so
 * that what is in use is one range. Nothing here reaches a safepoint. */
#ifndef KILN_CONTINUATION_SLICES_H
#define KILN_CONTINUATION_SLICES_H
#include "vm/base/base.h"

typedef struct Slice {
    char *start; /* of both stacks */
    char *mapping;
    struct Slice *next_free;
} Slice;

size_t slice_stack_bytes(void); /* the -Xss of every slice */

Slice *slice_take(void); /* NULL if there is no address space left */
void slice_give_back(Slice *slice);
#endif
