/* Unsafe's native memory and bulk operations. Their Java callers have checked the arguments. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/unsafe/mapped_faults.h"
#include "runtime/unsafe/unsafe.h"
#include "vm/exception/exception.h"
#include "vm/heap/copy.h"
#include "vm/interp/routine.h"

/* malloc puts a large block 16 bytes into a page. On an AMD EPYC, `rep movsb` from the start of another page to there
 * is six times slower than to an aligned place, and that is how the kernel reads a file into a direct buffer. */
static void *allocate_memory(UNUSED Object *unsafe, size_t size_bytes)
{
    enum { LARGE_BYTES = 8 << 10, CACHE_LINE_BYTES = 64 };
    return size_bytes < LARGE_BYTES ? malloc(size_bytes) : memalign(CACHE_LINE_BYTES, size_bytes);
}

static Value reallocate_memory(UNUSED Thread *t, Value *args)
{
    return (Value){.bits = (uintptr_t)realloc((void *)args[1].bits, args[2].bits)};
}

static uint64_t free_memory(UNUSED Object *unsafe, void *memory)
{
    free(memory);
    return 0;
}

static Value set_memory(UNUSED Thread *t, Value *args)
{
    memset(unsafe_address(args + 1), args[4].i, args[3].bits);
    return NO_VALUE;
}

static Value copy_memory(UNUSED Thread *t, Value *args)
{
    copy_untorn(unsafe_address(args + 3), unsafe_address(args + 1), args[5].bits);
    return NO_VALUE;
}

static inline void copy_swapped(char *to, const char *from, size_t size_bytes, size_t element_bytes)
{
    bool backwards = (uintptr_t)to - (uintptr_t)from < size_bytes;
    for (size_t done = 0; done < size_bytes; done += element_bytes) {
        size_t at = backwards ? size_bytes - element_bytes - done : done;
        uint64_t element = 0;
        memcpy(&element, from + at, element_bytes);
        element = __builtin_bswap64(element) >> (64 - 8 * element_bytes);
        memcpy(to + at, &element, element_bytes);
    }
}

static Value copy_swap_memory(UNUSED Thread *t, Value *args)
{
    const char *from = unsafe_address(args + 1);
    char *to = unsafe_address(args + 3);
    switch (args[6].j) { /* so that each size gets a loop of its own */
    case 2: copy_swapped(to, from, args[5].bits, 2); break;
    case 4: copy_swapped(to, from, args[5].bits, 4); break;
    default: copy_swapped(to, from, args[5].bits, 8); break;
    }
    return NO_VALUE;
}

/* ArraysSupport.vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Scale), where
 * its routine has refused. It gives an index, or the complement of the number of elements left unchecked. */
static Value mismatch(UNUSED Thread *t, Value *args)
{
    enum { STRIDE_BYTES = 64 };
    const uint8_t *a = unsafe_address(args), *b = unsafe_address(args + 2);
    int64_t size_bytes = (int64_t)args[4].i << args[5].i, at = 0;
    while (size_bytes - at >= STRIDE_BYTES && memcmp(a + at, b + at, STRIDE_BYTES) == 0)
        at += STRIDE_BYTES;
    while (at < size_bytes && a[at] == b[at])
        at++;
    return INT_VALUE(at < size_bytes ? at >> args[5].i : ~0);
}

DEFINE_GUARDED(mismatch, !args[0].ref || !args[2].ref)
DEFINE_GUARDED(set_memory, !args[1].ref)
DEFINE_GUARDED(copy_memory, !args[1].ref || !args[3].ref)
DEFINE_GUARDED(copy_swap_memory, !args[1].ref || !args[3].ref)

/* If one of these is refused, the native does it again and throws. */
static uint64_t copy_quietly(UNUSED Object *unsafe, Object *from_base, uintptr_t from, Object *to_base, uintptr_t to,
                             size_t size_bytes)
{
    RECOVER_FROM_BUS_ERROR(REFUSED);
    copy_untorn((void *)((uintptr_t)to_base + to), (void *)((uintptr_t)from_base + from), size_bytes);
    return 0;
}

static uint64_t set_quietly(UNUSED Object *unsafe, Object *base, uintptr_t offset, size_t size_bytes, int32_t byte)
{
    RECOVER_FROM_BUS_ERROR(REFUSED);
    memset((void *)((uintptr_t)base + offset), byte, size_bytes);
    return 0;
}

/* Java calls these only if UnsafeConstants names a size for flushed cache lines. */
static Value write_back(Thread *t, UNUSED Value *args)
{
    throw_new(t, JAVA_LANG("UnsupportedOperationException"), "kiln does not write cache lines back to memory");
    return NO_VALUE;
}

static const VmNativeEntry natives[] = {
    {UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {UNSAFE, "setMemory0", NULL, set_memory_guarded},
    {UNSAFE, "copyMemory0", NULL, copy_memory_guarded},
    {UNSAFE, "copySwapMemory0", NULL, copy_swap_memory_guarded},
    {UNSAFE, "writeback0", NULL, write_back},
    {UNSAFE, "writebackPreSync0", NULL, write_back},
    {UNSAFE, "writebackPostSync0", NULL, write_back},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", NULL, mismatch_guarded},
};

static const Routine routines[] = {
    {UNSAFE, "allocateMemory0", NULL, FILLS(VOID, allocate_memory), .never_refuses = true},
    {UNSAFE, "freeMemory0", NULL, FILLS(VOID, free_memory), .never_refuses = true},
    {UNSAFE, "copyMemory0", NULL, FILLS_ANY(copy_quietly)},
    {UNSAFE, "setMemory0", NULL, FILLS_ANY(set_quietly)},
    {0},
};

void unsafe_memory_register(void)
{
    routine_register(routines);
    vm_native_register(natives, COUNT_OF(natives));
}
