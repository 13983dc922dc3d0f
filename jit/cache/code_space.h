/* The code cache's memory: shared pages, mapped executable at CODE_CACHE_BASE and writable elsewhere. The caller locks.
 */
#ifndef KILN_CODE_SPACE_H
#define KILN_CODE_SPACE_H
#include "vm/base/base.h"

enum { CODE_GRANULE_BYTES = 128 }; /* every address and size here is a multiple of it */

void code_space_init(size_t size_bytes);
uintptr_t code_space_allocate(size_t size_bytes); /* 0 if no gap is large enough */
void code_space_release(uintptr_t address, size_t size_bytes);

char *code_space_writable(uintptr_t address);
void code_space_publish(uintptr_t address, size_t size_bytes); /* after writing; any thread may then run it */
#endif
