#include "jit/cache/code_space.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "jit/cache/machine.h"
#include "vm/base/arena.h"
#include "vm/base/layout.h"
#include "vm/flags/flags.h"

typedef struct {
    uintptr_t start, end;
} Gap;

static VEC(Gap) gaps; /* ascending, and no two touch */
static char *writable_view;

/* Each of these maps the same pages at CODE_CACHE_BASE and at writable_view. */
static bool map_file_twice(size_t size_bytes)
{
    int file = memfd_create("kiln-code", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size_bytes) != 0 ||
        mmap((void *)CODE_CACHE_BASE, size_bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
        return false;
    writable_view = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return writable_view != MAP_FAILED;
}

/* perf consults its map only for anonymous memory. Emulators lack this use of mremap, so it is not the default. */
static bool map_anonymous_twice(size_t size_bytes)
{
    writable_view = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return writable_view != MAP_FAILED &&
           mremap(writable_view, 0, size_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)CODE_CACHE_BASE) != MAP_FAILED &&
           mprotect((void *)CODE_CACHE_BASE, size_bytes, PROT_READ | PROT_EXEC) == 0;
}

void code_space_init(size_t size_bytes)
{
    CHECK(size_bytes <= CODE_CACHE_END - CODE_CACHE_BASE);
    reserve_fixed(CODE_CACHE_BASE, size_bytes, "the code cache");
    if (!(flags.PerfMap && map_anonymous_twice(size_bytes)) && !map_file_twice(size_bytes))
        exit_with_error("cannot map the code cache: %s", strerror(errno));
    VEC_PUSH(NULL, gaps, (Gap){CODE_CACHE_BASE, CODE_CACHE_BASE + size_bytes});
}

static void remove_gap(Gap *gap)
{
    gaps.count--;
    memmove(gap, gap + 1, (size_t)(gaps.items + gaps.count - gap) * sizeof *gap);
}

/* The lowest gap that fits, which keeps the touched pages few. */
uintptr_t code_space_allocate(size_t size_bytes)
{
    VEC_EACH(gap, gaps) {
        uintptr_t address = gap->start;
        if (gap->end - address < size_bytes)
            continue;
        gap->start += size_bytes;
        if (gap->start == gap->end)
            remove_gap(gap);
        return address;
    }
    return 0;
}

void code_space_release(uintptr_t address, size_t size_bytes)
{
    Gap freed = {address, address + size_bytes};
    VEC_PUSH(NULL, gaps, freed);
    Gap *gap = &VEC_LAST(gaps);
    for (; gap > gaps.items && gap[-1].start > address; gap--)
        gap[0] = gap[-1];
    *gap = freed;
    if (gap < &VEC_LAST(gaps) && gap->end == gap[1].start) {
        gap->end = gap[1].end;
        remove_gap(gap + 1);
    }
    if (gap > gaps.items && gap[-1].end == gap->start) {
        gap[-1].end = gap->end;
        remove_gap(gap);
    }
}

char *code_space_writable(uintptr_t address)
{
    return writable_view + (address - CODE_CACHE_BASE);
}

void code_space_publish(uintptr_t address, size_t size_bytes)
{
    machine_synchronize_code(address, size_bytes);
    /* The pages are shared, so they stay. Left in both views, they would count twice as resident. */
    size_t into_page = address % (size_t)getpagesize();
    madvise(code_space_writable(address - into_page), into_page + size_bytes, MADV_DONTNEED);
}
