#include "vm/heap/image.h"

#include <string.h>

#include "vm/heap/collector.h"

static void clear_root(Object **root, UNUSED void *unused)
{
    *root = NULL;
}

void heap_collect_for_image(Thread *t)
{
    roots_visit_of_process(clear_root, NULL);
    allocator_drop_pinned_buffer();
    collector_run(t, (Collection){.effort = COLLECT_FULL, .cause = "Boot snapshot", .ignores_native_stacks = true});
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
    return &space.starts[space.first_line];
}
