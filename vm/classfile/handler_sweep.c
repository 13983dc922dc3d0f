#include "vm/classfile/handler_sweep.h"

#include <stdlib.h>

static int by_bci(const void *left, const void *right)
{
    const RangeBoundary *a = left, *b = right;
    return a->bci != b->bci ? a->bci - b->bci : a->entry - b->entry;
}

HandlerSweep handler_sweep_new(Arena *arena, const Method *method)
{
    uint32_t count = method->exception_count;
    if (!count)
        return (HandlerSweep){0};
    RangeBoundary *boundaries = ARENA_NEW(arena, RangeBoundary, 2 * count), *next = boundaries;
    for (uint32_t entry = 0; entry < count; entry++) {
        *next++ = (RangeBoundary){entry, method_exception_table(method)[entry].start_bci};
        *next++ = (RangeBoundary){entry, method_exception_table(method)[entry].end_bci};
    }
    qsort(boundaries, (size_t)(next - boundaries), sizeof *boundaries, by_bci);
    return (HandlerSweep){boundaries, count, 0, ARENA_NEW(arena, BitWord, bitset_words(count))};
}

static void cross(HandlerSweep *sweep, uint32_t boundary)
{
    uint32_t entry = sweep->boundaries[boundary].entry;
    (bitset_has(sweep->covering, entry) ? bitset_remove : bitset_add)(sweep->covering, entry);
}

CrossedBoundaries handler_sweep_move(HandlerSweep *sweep, uint32_t bci)
{
    if (!sweep->entry_count)
        return (CrossedBoundaries){0};
    const RangeBoundary *from = sweep->boundaries + sweep->passed_count;
    while (sweep->passed_count < 2 * sweep->entry_count && sweep->boundaries[sweep->passed_count].bci <= bci)
        cross(sweep, sweep->passed_count++);
    while (sweep->passed_count > 0 && sweep->boundaries[sweep->passed_count - 1].bci > bci)
        cross(sweep, --sweep->passed_count);
    const RangeBoundary *to = sweep->boundaries + sweep->passed_count;
    return from < to ? (CrossedBoundaries){from, to} : (CrossedBoundaries){to, from};
}

uint32_t handler_sweep_next_covering(const HandlerSweep *sweep, uint32_t entry)
{
    for (; entry < sweep->entry_count; entry = ALIGN_UP(entry + 1, 32)) {
        BitWord rest = sweep->covering[entry / 32] >> entry % 32;
        if (rest)
            return entry + (uint32_t)__builtin_ctz(rest);
    }
    return sweep->entry_count;
}
