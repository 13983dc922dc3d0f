#include "vm/heap/image.h"

#include <string.h>

#include "vm/heap/collector.h"

enum { SMALL_PROGRAM_BYTES = 1 << 20 }; /* one that allocates no more should not pay for a huge page */

static void clear_root(Object **root, UNUSED void *unused)
{
    *root = NULL;
}

void heap_collect_for_image(Thread *t)
{
    roots_visit_of_process(clear_root, NULL);
    allocator_drop_pinned_buffer();
    /* Everything moves to the top, and then back into the lowest gaps between the pinned objects. */
    size_t first_lines[] = {space.first_line, space.top_line};
    for (size_t i = 0; i < COUNT_OF(first_lines); i++)
        collector_run(
            t, (Collection){.effort = COLLECT_FULL, .cause = "Boot snapshot", .first_cleared_line = first_lines[i]});
}

size_t heap_image_bytes(void)
{
    size_t end = space.top_line;
    while (space.lines[end - 1] == LINE_FREE)
        end--;
    return (end - space.first_line) * LINE_BYTES;
}

static void copy_object(Object *object, void *image)
{
    memcpy((char *)image + ((uintptr_t)object - heap_base()), object, object_size_bytes(object));
}

HeapImage heap_image(Arena *arena)
{
    size_t size_bytes = heap_image_bytes();
    HeapImage image = {arena_alloc(arena, size_bytes), &space.starts[space.first_line], size_bytes,
                       lines_for(size_bytes) * sizeof *space.starts};
    heap_visit_objects(copy_object, image.objects);
    return image;
}

/* The gaps count as used until the first full collection: allocating in them would copy the file's pages. */
uint64_t *heap_adopt_image(size_t size_bytes)
{
    Run run = space_take(lines_for(size_bytes), lines_for(size_bytes), LINE_OLD);
    CHECK((uintptr_t)run.start == heap_base());
    space.image_end_line = line_of(run.end);
    space_keep_pages_small(lines_for(size_bytes + SMALL_PROGRAM_BYTES));
    return &space.starts[space.first_line];
}
