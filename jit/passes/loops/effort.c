/* GCC's loop optimizations double the time of a compile, so only a method with a loop that can gain gets them. */
#include "jit/passes/loops/effort.h"

#include "jit/passes/loops/strip.h"

enum { MIN_TRIPS = 6 };

static bool gains_from_effort(const Loop *loop)
{
    return loop->entry && loop->is_innermost && !loop_poll(loop) && !loop_mostly_calls(loop) &&
           loop_trips(loop) >= MIN_TRIPS;
}

Effort effort_for(const Graph *graph)
{
    SCOPED_ARENA(scratch);
    Loop loop;
    FOR_BLOCKS(block, graph)
        if (loop_find(&loop, &scratch, graph, block) && gains_from_effort(&loop))
            return EFFORT_LOOPS;
    return EFFORT_FULL;
}
