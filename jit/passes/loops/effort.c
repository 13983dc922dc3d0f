/* GCC's loop optimizations double the time of a compile, so only a method with a loop that can gain gets them. */
#include "jit/passes/loops/effort.h"

#include "jit/passes/loops/loops.h"

static bool has_safepoint(const Graph *graph, const Loop *loop)
{
    FOR_BLOCKS(block, graph)
        FOR_NODES(node, block)
            if (loop_has(loop, block) && node_has(node, OP_SAFEPOINT))
                return true;
    return false;
}

Effort effort_for(const Graph *graph)
{
    SCOPED_ARENA(scratch);
    Loop loop;
    FOR_BLOCKS(block, graph)
        if (loop_find(&loop, &scratch, graph, block) && !loop.clobbers && !has_safepoint(graph, &loop))
            return EFFORT_LOOPS;
    return EFFORT_FULL;
}
