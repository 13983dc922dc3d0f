/* What kiln tells AddressSanitizer (docs/sanitizers.md). In any other build, all of this compiles to nothing. */
#ifndef KILN_SANITIZER_H
#define KILN_SANITIZER_H
#include "vm/base/base.h"

typedef struct {
    const void *low;
    size_t size_bytes;
} StackBounds;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* An allocator leaves so much after each block, and keeps poisoned all that it has not handed out. Poison outlives
 * munmap, so remove it first. */
enum { REDZONE_BYTES = 16 };
#define POISON(start, size_bytes) __asan_poison_memory_region(start, size_bytes)
#define UNPOISON(start, size_bytes) __asan_unpoison_memory_region(start, size_bytes)
#define IS_POISONED(start, size_bytes) (__asan_region_is_poisoned((void *)(start), size_bytes) != NULL)

/* Names the stack that this thread runs on, for longjmp to clear of poison. Returns the one before. */
static inline StackBounds sanitizer_use_stack(StackBounds stack)
{
    __sanitizer_start_switch_fiber(NULL, stack.low, stack.size_bytes);
    __sanitizer_finish_switch_fiber(NULL, &stack.low, &stack.size_bytes);
    return stack;
}
#else
enum { REDZONE_BYTES = 0 };
#define POISON(start, size_bytes) ((void)(start), (void)(size_bytes))
#define UNPOISON(start, size_bytes) ((void)(start), (void)(size_bytes))
#define IS_POISONED(start, size_bytes) false

static inline StackBounds sanitizer_use_stack(StackBounds stack)
{
    return stack;
}
#endif

static inline size_t room_for_block(size_t size_bytes)
{
    return ALIGN_UP(size_bytes, 8) + REDZONE_BYTES;
}

/* The two reasons to exempt a function. The first goes over a whole stack or space, whether in use or not. The second
 * may be on a continuation's stack when that moves, and the redzones round its locals would stay behind. */
#define IGNORES_POISON __attribute__((no_sanitize("address", "thread")))
#define FRAME_MAY_MOVE __attribute__((no_sanitize("address")))
#endif
