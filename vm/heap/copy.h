/* memmove for memory that other threads may be reading or writing. */
#ifndef KILN_COPY_H
#define KILN_COPY_H
#include "vm/base/base.h"

/* Never tears an element of 2, 4 or 8 bytes to whose size both addresses and `size_bytes` are aligned; memmove
 * promises that only for bytes. The ranges may overlap. */
void copy_untorn(void *to, const void *from, size_t size_bytes);
#endif
