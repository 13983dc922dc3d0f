/* Giving the memory of free lines back to the system. */
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "vm/heap/space.h"

static bool is_released[REGION_COUNT]; /* of those below the top */

static bool release_pages(void *from, void *to)
{
    size_t page_bytes = (size_t)getpagesize();
    uintptr_t start = ALIGN_UP((uintptr_t)from, page_bytes), end = (uintptr_t)to / page_bytes * page_bytes;
    return start >= end || madvise((void *)start, end - start, MADV_DONTNEED) == 0;
}

/* The system refuses if the program has locked its memory. */
void release_range(void *from, void *to)
{
    size_t page_bytes = (size_t)getpagesize();
    char *start = MIN((char *)ALIGN_UP((uintptr_t)from, page_bytes), (char *)to);
    char *end = MAX((char *)((uintptr_t)to / page_bytes * page_bytes), start);
    if (!release_pages(start, end))
        end = start;
    memset(from, 0, (size_t)(start - (char *)from));
    memset(end, 0, (size_t)((char *)to - end));
}

static bool release_lines(size_t first, size_t end)
{
    release_pages(&space.starts[first], &space.starts[end]);
    return release_pages(line_address(first), line_address(end));
}

void release_free_pages(size_t first_line)
{
    for (size_t first = first_line, end; first < space.top_line; first = end + 1) {
        end = space_find(first, UINT8_MAX);
        if (end - first >= PATCH_LINES)
            release_lines(first, end);
    }
}

void release_note_used(size_t region)
{
    is_released[region] = false;
}

static size_t resident_regions(void)
{
    size_t count = 0;
    for (size_t region = space_first_region(), top = space_top_region(); region < top; region++)
        count += !is_released[region];
    return count;
}

size_t release_resident_lines(void)
{
    size_t top = space.top_line, lines = resident_regions() * REGION_LINES;
    return lines - MIN(lines, ALIGN_UP(top, REGION_LINES) - top);
}

void release_beyond(size_t wanted_lines)
{
    size_t resident = resident_regions(), wanted = ALIGN_UP(wanted_lines, REGION_LINES) / REGION_LINES;
    for (size_t region = space_top_region(); region-- > space_first_region() && resident > wanted;) {
        if (!space.regions[region] && !is_released[region] &&
            release_lines(region * REGION_LINES, (region + 1) * REGION_LINES)) {
            is_released[region] = true;
            resident--;
        }
    }
    size_t top = space_top_region();
    while (is_released[top - 1] && (top - 1) * REGION_LINES >= space.image_end_line)
        is_released[--top] = false;
    space.top_line = MIN(space.top_line, top * REGION_LINES);
    release_free_pages(space.end_line);
}
