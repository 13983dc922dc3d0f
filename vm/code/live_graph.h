/* The graph over which liveness is solved. Its first nodes are blocks of instructions, which are short and which no
 * catch range starts or ends within. Each other node is a cover: a set of handlers, shared by the blocks that they
 * protect. */
#ifndef KILN_LIVE_GRAPH_H
#define KILN_LIVE_GRAPH_H
#include "vm/code/register_code.h"

typedef struct {
    uint32_t start;
    uint32_t cover; /* the node of its handlers, or 0 */
} LiveBlock;

typedef struct {
    uint32_t count;
    LiveBlock *items; /* ascending; one more starts at insn_count */
} LiveBlocks;

typedef VEC(uint32_t) LiveNodes;

typedef struct {
    LiveBlocks blocks;
    uint32_t node_count;
    LiveNodes *successors; /* by node; a cover's are handlers, and perhaps a wider cover */
    uint32_t *order;       /* of all nodes, in which few passes reach the fixed point */
} LiveGraph;

LiveGraph live_graph_new(Arena *arena, const RegisterCode *code);
uint32_t live_block_of(const LiveBlocks *blocks, uint32_t index);
uint32_t live_block_last(const RegisterCode *code, const LiveBlocks *blocks, uint32_t block); /* its last instruction */
#endif
