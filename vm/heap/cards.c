/* The roots of a young collection that lie in old objects: the fields on dirty cards. */
#include "vm/heap/collector.h"

/* Listed beforehand, because tracing dirties the cards that the next collection must look at. */
static VEC(uint32_t) dirty_lines;

void cards_take_dirty(void)
{
    uint8_t *cards = (uint8_t *)CARD_TABLE_BASE;
    dirty_lines.count = 0;
    for (size_t line = 0; space_next(cards, CARD_DIRTY, &line);) {
        cards[line] = 0;
        if (space.lines[line] == LINE_OLD)
            VEC_PUSH(NULL, dirty_lines, (uint32_t)line);
    }
}

void cards_trace(void)
{
    Object *object = NULL; /* the last one seen: a long array's start is searched for only once */
    VEC_EACH(line, dirty_lines) {
        char *from = line_address(*line);
        char *to = from + LINE_BYTES;
        uint64_t starts = space.starts[*line];
        if (!object || (char *)object + object_size_bytes(object) <= from)
            object = starts & 1 ? NULL : space_object_containing(from);
        if (object)
            trace_fields_between(object, from, to);
        for (; starts; starts &= starts - 1) {
            object = (Object *)(from + (size_t)__builtin_ctzl(starts) * 8);
            trace_fields_between(object, from, to);
        }
        trace_drain();
    }
}
