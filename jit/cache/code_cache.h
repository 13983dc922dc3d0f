/* The code cache owns the memory of compiled code, and maps a pc back to it. No address is both writable and
 * executable. Lookups take no lock; the other functions take a plain one. */
#ifndef KILN_CODE_CACHE_H
#define KILN_CODE_CACHE_H
#include "jit/cache/loader.h"
#include "vm/base/layout.h"

/* One function in the cache. The struct and its tables are in malloc memory. */
typedef struct {
    uintptr_t entry;
    uint32_t size_bytes;
    uint32_t instruction_bytes; /* constants and jump tables follow them */
    struct Code *code;          /* the policy's record of it */
    struct ExitTable *exits;
    struct CallSite *call_sites;
    uint32_t call_site_count;
} MachineCode;

void code_cache_init(void); /* sized by -XX:ReservedCodeCacheSize */

typedef enum { LOAD_DONE, LOAD_CACHE_FULL, LOAD_BAD_OBJECT } LoadResult;
/* Copies a function into the cache and fills its holes. A NULL image counts as a bad one. */
LoadResult code_cache_load(const Image *image, Holes holes, MachineCode **loaded);
void code_cache_free(MachineCode *machine_code); /* no thread may be in it, or about to enter */
/* Adds code that stays for good, has no MachineCode, and whose frames no stack walk meets. 0 if there is no room. */
uintptr_t code_cache_add_stub(const void *code, size_t size_bytes);

MachineCode *code_cache_find(uintptr_t pc); /* for a pc in a live function; quick */
size_t code_cache_used_bytes(void);

static inline bool code_cache_contains(uintptr_t pc)
{
    return pc >= CODE_CACHE_BASE && pc < CODE_CACHE_END;
}
#endif
