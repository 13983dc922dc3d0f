/* The blocks of a method's register code in the order that the builder takes them, and its loops. */
#ifndef KILN_FLOW_H
#define KILN_FLOW_H
#include "vm/base/bitset.h"
#include "vm/code/register_code.h"

typedef struct FlowBlock {
    uint32_t start, end;
    uint32_t order; /* a reverse postorder in which each loop is unbroken */
    VEC(struct FlowBlock *) successors, predecessors;
    bool is_reached;
    bool is_irreducible; /* a loop header that does not dominate its loop */
    BitWord *assigned;   /* for a loop header, the slots that its loop writes; otherwise NULL */
    /* These three are zero throughout a method that has an irreducible loop. */
    struct FlowBlock *loop;  /* the header of its innermost loop, which may be itself */
    struct FlowBlock *outer; /* of a header: that of the loop around its own */
    uint32_t loop_end;       /* of a header: the order that follows its loop */
    /* jit/build/frequency.h */
    float *probabilities; /* by edge of its last instruction */
    float trips;          /* of a header: its runs for each entry */
} FlowBlock;

typedef struct {
    FlowBlock **at; /* by the index of their first instruction */
    FlowBlock **ordered;
    uint32_t count;
    bool is_irreducible;
} Flow;

Flow flow_analyze(Arena *arena, const RegisterCode *code, uint32_t entry_index);

static inline bool flow_loop_has(const FlowBlock *header, const FlowBlock *block)
{
    return block->order >= header->order && block->order < header->loop_end;
}

static inline uint32_t flow_last_insn(const RegisterCode *code, const FlowBlock *block)
{
    return block->end - 1 - (code->info[block->end - 1].op == RC_OPERANDS);
}
#endif
