/* Chooses the old lines that a full collection evacuates. Objects move during the one pass that marks, so the choice
 * rests on what the previous full collection measured. */
#include <sys/param.h>

#include "vm/heap/collector.h"

/* A block is evacuated if its live objects fill less than this share of it. */
enum { SPARSE_PERCENT = 50, TIGHT_SPARSE_PERCENT = 90, PERCENT_STEP = 10 };

typedef struct {
    uint16_t kept_bytes;   /* of the objects that this collection left in place */
    uint16_t wasted_bytes; /* between the live objects of its used lines */
} Block;

static Block *blocks; /* by address */

void defragment_init(void)
{
    blocks = space_map_table(HEAP_END / BLOCK_BYTES * sizeof(Block));
}

static size_t count_lines(size_t first, LineState mask)
{
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_LINES; i++)
        count += (space.lines[first + i] & mask) != 0;
    return count;
}

static void evacuate_lines(size_t first, size_t end)
{
    for (size_t line = first; line < end; line++) {
        if (space.lines[line] == LINE_FREE)
            space_withhold(line);
        space.lines[line] |= LINE_MOVING;
    }
}

/* The sparsest come first, for as long as the free lines elsewhere can take their objects. */
static void choose_sparse_blocks(size_t most_percent)
{
    size_t moving_bytes = 0;
    for (size_t percent = PERCENT_STEP; percent <= most_percent; percent += PERCENT_STEP) {
        for (size_t first = space.first_line; first < space.top_line; first += BLOCK_LINES) {
            Block *block = &blocks[first / BLOCK_LINES];
            if (!block->wasted_bytes)
                continue;
            size_t live_bytes = count_lines(first, LINE_OLD) * LINE_BYTES - block->wasted_bytes;
            if (live_bytes * 100 >= percent * BLOCK_BYTES)
                continue;
            size_t withheld_lines = BLOCK_LINES - count_lines(first, LINE_USED);
            if (lines_for(moving_bytes + live_bytes) + withheld_lines > space_free_lines())
                return;
            moving_bytes += live_bytes;
            block->wasted_bytes = 0;
            evacuate_lines(first, first + BLOCK_LINES);
        }
    }
}

/* Before tracing starts only pinned objects have been kept, and one of them spoils a window. */
static size_t clearing_cost(size_t line, size_t window_lines)
{
    return space.lines[line] & LINE_KEPT ? window_lines + 1 : space.lines[line] != LINE_FREE;
}

/* Of equal windows the highest is taken, because mirrors and other long-lived pinned objects gather low. A window
 * starts at or after a free line, or else an object that starts before it could reach into it. */
static void choose_window(size_t length)
{
    size_t cost = 0;
    size_t best_cost = length;
    size_t best_first = 0;
    for (size_t first = space.end_line; first-- > space.first_line;) {
        cost += clearing_cost(first, length);
        if (first + length < space.end_line)
            cost -= clearing_cost(first + length, length);
        if (first + length <= space.end_line && cost < best_cost &&
            (space.lines[first] == LINE_FREE || space.lines[first - 1] == LINE_FREE)) {
            best_cost = cost;
            best_first = first;
        }
    }
    if (best_first)
        evacuate_lines(best_first, best_first + length);
}

void defragment_choose(const Collection *collection)
{
    if (collection->first_cleared_line)
        evacuate_lines(collection->first_cleared_line, space.top_line);
    else if (collection->effort == COLLECT_WINDOW)
        choose_window(collection->wanted_lines);
    else
        choose_sparse_blocks(collection->effort == COLLECT_TIGHT ? TIGHT_SPARSE_PERCENT : SPARSE_PERCENT);
}

void defragment_count_kept(const Object *object, size_t size_bytes)
{
    for (uintptr_t at = (uintptr_t)object, end = at + size_bytes; at < end;) {
        uintptr_t part_end = MIN(end, (at / BLOCK_BYTES + 1) * BLOCK_BYTES);
        blocks[at / BLOCK_BYTES].kept_bytes += (uint16_t)(part_end - at);
        at = part_end;
    }
}

void defragment_measure(void)
{
    for (size_t first = space.first_line; first < space.top_line; first += BLOCK_LINES) {
        Block *block = &blocks[first / BLOCK_LINES];
        *block = (Block){.wasted_bytes = (uint16_t)(count_lines(first, LINE_KEPT) * LINE_BYTES - block->kept_bytes)};
    }
}
