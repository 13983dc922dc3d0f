#include "jit/inspect/code_cache_report.h"

#include "jit/cache/code_space.h"
#include "vm/flags/flags.h"

static void print_space(FILE *out, const char *name, CodeSpaceUsage usage)
{
    fprintf(out, " %s: used=%zuKb max_used=%zuKb blobs=%zu start=0x%016lx\n", name, usage.used_bytes >> 10,
            usage.peak_bytes >> 10, usage.piece_count, usage.base);
}

/* The first line is as HotSpot's. */
void code_cache_print(FILE *out)
{
    CodeSpaceUsage stitched = code_space_usage(STITCHED_SPACE), compiled = code_space_usage(COMPILED_SPACE);
    size_t size_kb = (size_t)flags.ReservedCodeCacheSize >> 10,
           used_kb = (stitched.used_bytes + compiled.used_bytes) >> 10;
    fprintf(out, "CodeCache: size=%zuKb used=%zuKb max_used=%zuKb free=%zuKb\n", size_kb, used_kb,
            (stitched.peak_bytes + compiled.peak_bytes) >> 10, size_kb - used_kb);
    print_space(out, "tier 2", stitched);
    print_space(out, "tiers 3 and 4", compiled);
    fprintf(out, " total_blobs=%zu full_count=%zu\n", stitched.piece_count + compiled.piece_count,
            stitched.refusal_count + compiled.refusal_count);
}
