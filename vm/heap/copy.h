/* memmove for memory that other threads may be reading or writing. */
#ifndef KILN_COPY_H
#define KILN_COPY_H
#include "vm/heap/heap.h"

/* Never tears an element of 2, 4 or 8 bytes to whose size both addresses and `size_bytes` are aligned; memmove
 * promises that only for bytes. The ranges may overlap. */
void copy_untorn(void *to, const void *from, size_t size_bytes);
/* The same for elements of up to 4 bytes, with fewer branches on the size. */
void copy_narrow(void *to, const void *from, size_t size_bytes);
/* The same, into an array of references, with the barrier. */
void copy_references(void *to, const void *from, size_t size_bytes);
/* copy_untorn into an array that has only zeros, and that no other thread has seen. */
void copy_into_new(void *to, const void *from, size_t size_bytes, const AllocationBuffer *buffer);
/* The barrier for references that have been written here; there is at least one. */
void mark_cards(const void *first, size_t size_bytes);
#endif
