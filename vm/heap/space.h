/* The heap's memory: an array of lines, each free or of one age, and a bitmap of where objects start
 * (docs/collector.md). Callers hold the allocation lock, or have stopped the world. */
#ifndef KILN_SPACE_H
#define KILN_SPACE_H
#include "vm/heap/object.h"

/* A line is a card, and one word of the start bitmap. Lines are numbered by address, so null is in a free one. */
enum { LINE_SHIFT = CARD_SHIFT, LINE_BYTES = 1 << LINE_SHIFT };
/* Fragmentation is measured, and buffers are handed out, in blocks. */
enum { BLOCK_LINES = 64, BLOCK_BYTES = BLOCK_LINES * LINE_BYTES };
enum { LARGE_OBJECT_BYTES = 16 << 10 }; /* from this size on, an object ages where it is */

typedef uint8_t LineState;
enum {
    LINE_FREE = 0,
    LINE_OLD = 1 << 0,
    LINE_SURVIVOR = 1 << 1,
    LINE_EDEN = 1 << 2,
    LINE_YOUNG = LINE_SURVIVOR | LINE_EDEN,
    LINE_USED = LINE_OLD | LINE_YOUNG,
    /* These are set only during a collection. */
    LINE_CONDEMNED = 1 << 3, /* will be freed, unless it becomes LINE_KEPT */
    LINE_MOVING = 1 << 4,    /* the objects that start here are copied out if they can be */
    LINE_KEPT = 1 << 5,      /* a live object stays here */
};

typedef struct {
    LineState *lines;
    /* A bit for every 8 bytes. Every old or survivor object has its bit. In eden only the start of each run is sure
     * to: from there objects follow one another, and then zeros. In condemned lines, these are the mark bits. */
    uint64_t *starts;
    size_t first_line, end_line;
    /* The annex is the address space from end_line to here, for an object that fits no gap between pinned ones. Its
     * lines count against the capacity like any others. */
    size_t annex_end_line;
    size_t top_line; /* from here on all is free, zero and not resident */
    size_t used_lines;
} Space;
extern Space space;

typedef struct {
    char *start, *end;
    bool is_zero;
} Run;

static inline size_t line_of(const void *address)
{
    return (uintptr_t)address >> LINE_SHIFT;
}

static inline char *line_address(size_t line)
{
    return (char *)(line << LINE_SHIFT);
}

static inline size_t lines_for(size_t size_bytes)
{
    return (size_bytes + LINE_BYTES - 1) >> LINE_SHIFT;
}

static inline size_t space_capacity_lines(void)
{
    return space.end_line - space.first_line;
}

static inline size_t space_free_lines(void)
{
    return space.used_lines < space_capacity_lines() ? space_capacity_lines() - space.used_lines : 0;
}

static inline uint64_t start_bit(const void *address)
{
    return UINT64_C(1) << ((uintptr_t)address / 8 % 64);
}

static inline bool space_has_start(const void *address)
{
    return space.starts[line_of(address)] & start_bit(address);
}

static inline void space_set_start(const void *address)
{
    space.starts[line_of(address)] |= start_bit(address);
}

void space_init(size_t capacity_bytes);
void space_keep_pages_small(size_t lines); /* in at least that much at the start of the heap */
void space_touch(size_t lines);            /* makes that much of an empty heap resident */
void *space_map_table(size_t size_bytes);  /* zeroed, and resident only where it is touched */

/* Gives `state` to a run of free lines, at a low address. Its start is NULL if there is none of `least_lines`. */
Run space_take(size_t least_lines, size_t most_lines, LineState state);
/* An eden run that may reach into the annex. The free pages elsewhere go back to the system in exchange. */
Run space_take_with_annex(size_t lines);
void space_give_back(char *unused, char *end); /* the whole lines at the end of a run */
void space_withhold(size_t line);              /* condemns a free line, so that nothing is copied into it */

/* The first line from `line` on whose entry in `table` (of lines or cards) has a bit of `mask`; top_line if none. */
size_t space_find(const uint8_t *table, size_t line, uint8_t mask);

/* for (size_t line = 0; space_next(table, mask, &line);) */
static inline bool space_next(const uint8_t *table, uint8_t mask, size_t *line)
{
    size_t next = *line + 1;
    *line = table[next] & mask ? next : space_find(table, next, mask);
    return *line < space.top_line;
}

/* Takes any address. NULL unless it is inside an object whose class and fields can be trusted. */
Object *space_object_containing(const void *address);

void space_condemn(bool full);
/* Frees the condemned lines that were not kept, and ages the others. */
void space_sweep(bool full);
/* Returns to the system the free memory at the top that lies beyond `wanted_lines`, and all in the annex. */
void space_trim(size_t wanted_lines);
#endif
