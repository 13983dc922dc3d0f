/* GCC's loop optimizations make a compile half as long again, and the code outside loops a little worse. So a method
 * gets them only if much of its work is in loops that can gain. */
#include "jit/passes/loops/effort.h"

#include "jit/passes/loops/loops.h"

enum { MIN_TRIPS = 6 };
#define MIN_SHARE 0.2F

static bool can_gain(const Loop *loop)
{
    return loop->entry && loop->is_innermost && !loop_poll(loop) && !loop_mostly_calls(loop) &&
           loop_trips(loop) >= MIN_TRIPS;
}

static float nodes_run(const Block *block)
{
    uint32_t count = 0;
    FOR_NODES(node, block)
        count++;
    return block->frequency * (float)count;
}

Effort effort_for(const Graph *graph)
{
    SCOPED_ARENA(scratch);
    float all = 0, gaining = 0;
    FOR_BLOCKS(block, graph) {
        Loop loop;
        all += nodes_run(block);
        if (loop_find(&loop, &scratch, graph, block) && can_gain(&loop))
            VEC_EACH(member, loop.members)
                gaining += nodes_run(*member);
    }
    return gaining > MIN_SHARE * all ? EFFORT_LOOPS : EFFORT_FULL;
}
