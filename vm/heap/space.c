#include "vm/heap/space.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "vm/flags/flags.h"
#include "vm/heap/heap.h"
#include "vm/heap/image.h"

enum { HUGE_PAGE_BYTES = 2 << 20, HUGE_PAGE_LINES = HUGE_PAGE_BYTES / LINE_BYTES, RUN_CLASSES = 32 };
enum { ANNEX_CAPACITIES = 2 }; /* so that an array in it can grow by copying */

/* No positive int, and so no address of code or metadata, decodes to this address or above, and the low half of a
 * pointer into one of malloc's 64 MB arenas seldom does. A heap that starts here is spared most false hits of the
 * conservative scan. */
#define QUIET_BASE (0x82000000UL << REF_SHIFT)

Space space;

/* Next fit, with a cursor for each power of two, so that a long request does not skip holes that short ones can use. */
static size_t cursors[RUN_CLASSES];
static size_t shortest_refused_lines;
static size_t mapped_end_line; /* the annex is mapped only when needed, as `ulimit -v` may leave no room for it */

static void rewind_cursors(void)
{
    for (size_t i = 0; i < RUN_CLASSES; i++)
        cursors[i] = space.first_line;
    shortest_refused_lines = SIZE_MAX;
}

void *space_map_table(size_t size_bytes)
{
    void *table = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (table == MAP_FAILED)
        exit_with_error("cannot reserve %zu KB for the collector's tables: %s", size_bytes >> 10, strerror(errno));
    return table;
}

bool heap_is_large(void)
{
    return (size_t)flags.MaxHeapSize > HEAP_END - QUIET_BASE;
}

/* Only two, since the boot snapshot is made for one. */
uintptr_t heap_base(void)
{
    return heap_is_large() ? HEAP_BASE : QUIET_BASE;
}

void space_init(size_t capacity_bytes)
{
    uintptr_t base = heap_base();
    reserve_fixed(base, capacity_bytes, "the heap");
    reserve_fixed(CARD_TABLE_BASE, HEAP_END >> CARD_SHIFT, "the card table");
    /* A program that stays within the first huge page should not pay for all of it. */
    if (flags.UseTransparentHugePages)
        madvise((char *)base + HUGE_PAGE_BYTES, capacity_bytes - HUGE_PAGE_BYTES, MADV_HUGEPAGE);

    space.first_line = space.top_line = base >> LINE_SHIFT;
    space.end_line = mapped_end_line = space.first_line + lines_for(capacity_bytes);
    space.annex_end_line = MIN(space.end_line + ANNEX_CAPACITIES * space_capacity_lines(), HEAP_END >> LINE_SHIFT);
    space.lines = space_map_table((HEAP_END >> LINE_SHIFT) + BLOCK_LINES);
    space.starts =
        (uint64_t *)space_map_table((space.annex_end_line - space.first_line) * sizeof(uint64_t)) - space.first_line;
    rewind_cursors();
}

void space_keep_pages_small(size_t lines)
{
    madvise(line_address(space.first_line), ALIGN_UP(lines, HUGE_PAGE_LINES) * LINE_BYTES, MADV_NOHUGEPAGE);
}

void space_touch(size_t lines)
{
    size_t page_bytes = (size_t)getpagesize();
    for (size_t offset = 0; offset < lines * LINE_BYTES; offset += page_bytes)
        ((volatile char *)line_address(space.first_line))[offset] = 0;
}

/* Tests each candidate from its far end, so that a used line there skips the whole length. 0 if there is none. */
static size_t find_free_run(size_t start, size_t length, size_t end_line)
{
    for (size_t free_until = start; start + length <= end_line;) {
        size_t end = start + length;
        size_t probe = MIN(end, space.top_line);
        while (probe > free_until && space.lines[probe - 1] == LINE_FREE)
            probe--;
        if (probe <= free_until)
            return start;
        start = probe;
        free_until = end;
    }
    return 0;
}

static size_t end_of_free_lines(size_t line, size_t limit)
{
    for (uint64_t eight; line + 8 <= limit; line += 8) {
        memcpy(&eight, &space.lines[line], sizeof eight);
        if (eight)
            break;
    }
    while (line < limit && space.lines[line] == LINE_FREE)
        line++;
    return line;
}

static Run claim(size_t start, size_t end, LineState state)
{
    Run run = {line_address(start), line_address(end), .is_zero = start >= space.top_line};
    memset(&space.lines[start], state, end - start);
    space.used_lines += end - start;
    space.top_line = MAX(space.top_line, end);
    return run;
}

Run space_take(size_t least_lines, size_t most_lines, LineState state)
{
    if (least_lines >= shortest_refused_lines || least_lines > space_free_lines())
        return (Run){0};
    size_t *cursor = &cursors[63 - __builtin_clzl(least_lines)];
    /* Memory is reused before the heap grows by a large object, which the cursor may have passed a place for. */
    size_t start = find_free_run(*cursor, least_lines, space.end_line);
    if (!start || (least_lines >= HUGE_PAGE_LINES && start + least_lines > space.top_line))
        start = find_free_run(space.first_line, least_lines, space.end_line);
    if (!start) {
        shortest_refused_lines = least_lines;
        return (Run){0};
    }
    size_t end = end_of_free_lines(start + least_lines, MIN(start + most_lines, space.end_line));
    *cursor = end;
    return claim(start, end, state);
}

static void release_free_pages(size_t first)
{
    size_t page_lines = (size_t)getpagesize() / LINE_BYTES;
    while (first < space.top_line) {
        size_t end = space_find(space.lines, first, UINT8_MAX);
        size_t from = ALIGN_UP(first, page_lines), to = end / page_lines * page_lines;
        if (from < to)
            madvise(line_address(from), (to - from) * LINE_BYTES, MADV_DONTNEED);
        first = end + 1;
    }
}

Run space_take_with_annex(size_t lines)
{
    size_t start = find_free_run(space.first_line, lines, space.annex_end_line);
    if (!start)
        return (Run){0};
    size_t end = ALIGN_UP(start + lines, HUGE_PAGE_LINES);
    if (end > mapped_end_line) {
        if (!try_reserve_fixed((uintptr_t)line_address(mapped_end_line), (end - mapped_end_line) * LINE_BYTES))
            return (Run){0};
        mapped_end_line = end;
    }
    release_free_pages(space.first_line);
    return claim(start, start + lines, LINE_EDEN);
}

void space_give_back(char *unused, char *end)
{
    size_t first = lines_for((uintptr_t)unused);
    size_t count = line_of(end) - first;
    memset(&space.lines[first], LINE_FREE, count);
    space.used_lines -= count;
    for (size_t i = 0; count && i < RUN_CLASSES; i++)
        if (cursors[i] == line_of(end))
            cursors[i] = first;
}

void space_withhold(size_t line)
{
    space.lines[line] = LINE_CONDEMNED;
    space.used_lines++;
    space.top_line = MAX(space.top_line, line + 1);
}

/* The tables are walked a group of lines at a time, or a young collection's cost would follow the size of eden. */
typedef uint8_t LineGroup __attribute__((vector_size(16)));
enum { GROUP_LINES = sizeof(LineGroup) };

static LineGroup *group_at(const uint8_t *table, size_t line)
{
    return (LineGroup *)&table[line];
}

static bool group_is_zero(LineGroup group)
{
    uint64_t halves[2];
    memcpy(halves, &group, sizeof halves);
    return !(halves[0] | halves[1]);
}

/* All ones in each place that has a bit of `mask`. */
static LineGroup group_having(LineGroup group, uint8_t mask)
{
    return (LineGroup)((group & mask) != 0);
}

size_t space_find(const uint8_t *table, size_t line, uint8_t mask)
{
    size_t top = space.top_line;
    for (line = MAX(line, space.first_line); line < top; line++) {
        while (line % GROUP_LINES == 0 && line < top && group_is_zero(*group_at(table, line) & mask))
            line += GROUP_LINES;
        if (table[line] & mask)
            break;
    }
    return MIN(line, top);
}

/* All lines of an object have the same age, so the search ends where the age changes. */
static char *start_at_or_before(const void *address)
{
    size_t line = line_of(address);
    LineState state = space.lines[line];
    uint64_t bits = space.starts[line] & (start_bit(address) * 2 - 1);
    while (!bits) {
        if (space.lines[--line] != state)
            return NULL;
        bits = space.starts[line];
    }
    return line_address(line) + (size_t)(63 - __builtin_clzl(bits)) * 8;
}

Object *space_object_containing(const void *address)
{
    size_t line = line_of(address);
    if (line >= space.top_line || space.lines[line] == LINE_FREE)
        return NULL;
    for (char *start = start_at_or_before(address); start && ((Object *)start)->klass;) {
        space_set_start(start); /* spares the next search in this run the walk */
        char *end = start + object_size_bytes((Object *)start);
        if ((const char *)address < end)
            return (Object *)start;
        if (space.lines[line] != LINE_EDEN)
            break;
        start = end;
    }
    return NULL;
}

/* An eden object gets its start bit from the one before it in the run. */
void heap_visit_objects(void (*visit)(Object *object, void *context), void *context)
{
    for (size_t line = 0; space_next(space.lines, LINE_USED, &line);) {
        bool is_eden = space.lines[line] == LINE_EDEN;
        for (uint64_t seen = 0, unseen; (unseen = space.starts[line] & ~seen); seen |= unseen & -unseen) {
            Object *object = (Object *)(line_address(line) + (size_t)__builtin_ctzl(unseen) * 8);
            if (is_eden && !object->klass)
                continue;
            visit(object, context);
            Object *next = (Object *)((char *)object + object_size_bytes(object));
            if (is_eden && space.lines[line_of(next)] == LINE_EDEN && next->klass)
                space_set_start(next);
        }
    }
}

/* Writing only what is not zero keeps the tables of a large array of numbers from becoming resident. */
static void clear_tables(size_t first, LineGroup chosen)
{
    LineGroup *cards = group_at((uint8_t *)CARD_TABLE_BASE, first);
    if (!group_is_zero(*cards & chosen))
        *cards &= ~chosen;
    uint64_t *starts = &space.starts[first], any = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < GROUP_LINES; i++)
        any |= starts[i];
    if (any && group_is_zero(~chosen))
        memset(starts, 0, GROUP_LINES * sizeof *starts);
    else
        for (size_t i = 0; any && i < GROUP_LINES; i++)
            starts[i] = chosen[i] ? 0 : starts[i];
}

void space_condemn(bool full)
{
    for (size_t first = space.first_line, top = space.top_line; first < top; first += GROUP_LINES) {
        LineGroup *lines = group_at(space.lines, first);
        LineGroup chosen = group_having(*lines, full ? LINE_USED : LINE_YOUNG);
        if (group_is_zero(chosen))
            continue;
        *lines |= (chosen & LINE_CONDEMNED) | (group_having(*lines, LINE_YOUNG) & LINE_MOVING);
        clear_tables(first, chosen);
    }
}

static size_t group_count(LineGroup chosen)
{
    uint64_t halves[2];
    memcpy(halves, &chosen, sizeof halves);
    uint64_t ones = UINT64_C(0x0101010101010101);
    return ((halves[0] & ones) + (halves[1] & ones)) * ones >> 56;
}

void space_sweep(bool full)
{
    size_t freed_lines = 0;
    for (size_t first = space.first_line, top = space.top_line; first < top; first += GROUP_LINES) {
        LineGroup *lines = group_at(space.lines, first);
        LineGroup condemned = group_having(*lines, LINE_CONDEMNED);
        if (group_is_zero(condemned))
            continue;
        LineGroup kept = condemned & group_having(*lines, LINE_KEPT);
        LineGroup stays_young = group_having(*lines, full ? 0 : LINE_EDEN);
        *lines = (*lines & ~condemned) | (kept & ((stays_young & LINE_SURVIVOR) | (~stays_young & LINE_OLD)));
        freed_lines += group_count(condemned & ~kept);
    }
    space.used_lines -= freed_lines;
    rewind_cursors();
}

void space_trim(size_t wanted_lines)
{
    size_t top = space.top_line;
    while (top > space.first_line + wanted_lines && space.lines[top - 1] == LINE_FREE)
        top--;
    top = ALIGN_UP(top, HUGE_PAGE_LINES);
    if (top < space.top_line && madvise(line_address(top), (space.top_line - top) * LINE_BYTES, MADV_DONTNEED) == 0)
        space.top_line = top;
    release_free_pages(space.end_line);
}
