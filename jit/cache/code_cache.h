/* The code cache owns the memory of compiled code, and maps a pc back to it. No address is both writable and
 * executable. Lookups take no lock; the other functions take a plain one. */
#ifndef KILN_CODE_CACHE_H
#define KILN_CODE_CACHE_H
#include "jit/backend/worker.h"
#include "vm/base/layout.h"

/* One function in the cache. The struct and its tables are in malloc memory. */
typedef struct {
    uintptr_t entry;
    uint32_t size_bytes;
    struct Code *code; /* the policy's record of it */
    struct ExitTable *exits;
} MachineCode;

void code_cache_init(void); /* sized by -XX:ReservedCodeCacheSize */

typedef enum { LOAD_DONE, LOAD_CACHE_FULL, LOAD_BAD_OBJECT } LoadResult;
/* Copies function number `index` of a batch, with its constants, into the cache and fills its holes. */
LoadResult code_cache_load(const ObjectFile *object, uint32_t index, const uint64_t *holes, uint32_t hole_count,
                           MachineCode **loaded);
void code_cache_free(MachineCode *machine_code); /* no thread may be in it, or about to enter */

MachineCode *code_cache_find(uintptr_t pc); /* for a pc in a live function; quick */
size_t code_cache_used_bytes(void);

static inline bool code_cache_contains(uintptr_t pc)
{
    return pc >= CODE_CACHE_BASE && pc < CODE_CACHE_END;
}
#endif
