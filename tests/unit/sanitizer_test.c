/* AddressSanitizer sees a fault in one of kiln's own allocators only if that poisons what it has not handed out. */
#include <criterion/criterion.h>

#include "vm/base/arena.h"
#include "vm/base/metadata.h"
#include "vm/base/sanitizer.h"
#include "vm/link/zone.h"

static const size_t SIZES[] = {1, 8, 13, 1008, 20000, 100000};

static void start(void)
{
    if (!REDZONE_BYTES)
        cr_skip_test("only for tools/test --sanitize");
    metadata_init();
}
TestSuite(sanitizer, .init = start);

static void expect_exact_block(UNUSED const char *block, size_t size_bytes)
{
    cr_expect_not(IS_POISONED(block, size_bytes), "a block of %zu bytes is poisoned", size_bytes);
    cr_expect(IS_POISONED(block + size_bytes, 1), "the byte after a block of %zu is not poisoned", size_bytes);
}

Test(sanitizer, the_byte_after_a_block_is_poisoned_even_if_another_follows)
{
    SCOPED_ARENA(arena);
    Zone zone = {0};
    const char *blocks[COUNT_OF(SIZES)][4];
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        blocks[i][0] = arena_alloc(&arena, SIZES[i]);
        blocks[i][1] = metadata_alloc(SIZES[i]);
        blocks[i][2] = metadata_alloc_cold(SIZES[i]);
        blocks[i][3] = zone_alloc(&zone, SIZES[i]);
    }
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        for (size_t j = 0; j < COUNT_OF(blocks[i]); j++)
            expect_exact_block(blocks[i][j], SIZES[i]);
}

Test(sanitizer, a_freed_block_is_poisoned)
{
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Arena arena = {0};
        Zone zone = {0};
        UNUSED const char *in_arena = arena_alloc(&arena, SIZES[i]), *in_zone = zone_alloc(&zone, SIZES[i]);
        arena_free(&arena);
        zone_free(&zone);
        cr_expect(IS_POISONED(in_arena, 1) && IS_POISONED(in_zone, 1), "a freed block of %zu bytes", SIZES[i]);
    }
}
