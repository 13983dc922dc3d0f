/* Memory for code: shared pages, mapped executable at a fixed address and writable elsewhere. Tier 2 has a space of its
 * own, since stack walks tell compiled frames by their addresses; together the two hold at most
 * -XX:ReservedCodeCacheSize. The caller locks a space to allocate or release in it. */
#ifndef KILN_CODE_SPACE_H
#define KILN_CODE_SPACE_H
#include "vm/base/base.h"

enum { CODE_GRANULE_BYTES = 128 }; /* every address and size of compiled code is a multiple of it */

typedef enum { COMPILED_SPACE, STITCHED_SPACE } CodeSpaceKind;

void code_space_init(CodeSpaceKind kind, size_t size_bytes);
uintptr_t code_space_allocate(CodeSpaceKind kind, size_t size_bytes); /* 0 if there is no room */
void code_space_release(uintptr_t address, size_t size_bytes);

/* Of one space; the reading takes no lock. */
typedef struct {
    uintptr_t base;
    size_t used_bytes, peak_bytes, piece_count, refusal_count;
} CodeSpaceUsage;
CodeSpaceUsage code_space_usage(CodeSpaceKind kind);

char *code_space_writable(uintptr_t address);
void code_space_publish(uintptr_t address, size_t size_bytes); /* after writing; any thread may then run it */
/* Replaces four bytes of code that may be running, by one store. machine_synchronize_cores makes all threads see it. */
void code_space_patch(uintptr_t address, uint32_t word);
#endif
