/* The blocks of a method's register code in the order that the builder takes them, and its loops. */
#ifndef KILN_FLOW_H
#define KILN_FLOW_H
#include "vm/base/bitset.h"
#include "vm/code/register_code.h"

typedef struct FlowBlock {
    uint32_t start, end;
    uint32_t order; /* in reverse postorder */
    VEC(struct FlowBlock *) successors, predecessors;
    bool is_reached;
    bool is_irreducible; /* a loop header that does not dominate its loop */
    BitWord *assigned;   /* for a loop header, the slots that its loop writes; otherwise NULL */
} FlowBlock;

typedef struct {
    FlowBlock **at; /* by the index of their first instruction */
    FlowBlock **ordered;
    uint32_t count;
} Flow;

Flow flow_analyze(Arena *arena, const RegisterCode *code, uint32_t entry_index);
#endif
