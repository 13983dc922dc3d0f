/* Natural loops, and what they may write. */
#ifndef KILN_LOOPS_H
#define KILN_LOOPS_H
#include "jit/ir/ir.h"
#include "vm/base/bitset.h"

/* A location stands for all elements of one kind, or for some fields. Accesses to different ones never overlap. */
enum { LOCATION_COUNT = 256 };
uint32_t location_of(const Node *access);

/* Whether this is a plain load or store of a field or element that only stores and clobbering nodes can change. */
bool access_is_tracked(const Node *node);

typedef struct {
    Block *header;
    BitWord *blocks; /* by id; those of inner loops too */
    bool clobbers;
    BitWord written[LOCATION_COUNT / 32]; /* all, if it clobbers */
} Loop;

/* Fails for a block that is no loop header, or whose loop has another way in. */
bool loop_find(Loop *loop, Arena *arena, const Graph *graph, Block *header);

static inline bool loop_has(const Loop *loop, const Block *block)
{
    return block && bitset_has(loop->blocks, block->id);
}
#endif
