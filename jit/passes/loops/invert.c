/* Tests before a loop whether its body will run at all, so that the guards which `hoist` takes from the body cannot
 * fail for a loop that does nothing, as over an array that is still null. */
#include "jit/passes/loops/copy.h"
#include "jit/passes/pass_list.h"

enum { MAX_HEADER_NODES = 32 };

static bool header_can_run_twice(const Loop *loop)
{
    uint32_t count = 0;
    FOR_NODES(node, loop->header) {
        if (!node_can_repeat(node))
            return false;
        count += node->op != IR_PHI;
    }
    return count <= MAX_HEADER_NODES;
}

static bool body_has_guard(const Loop *loop)
{
    for (uint32_t i = 1; i < loop->members.count; i++)
        FOR_NODES(node, loop->members.items[i])
            if (node->op == IR_GUARD)
                return true;
    return false;
}

void invert_run(Graph *graph)
{
    SCOPED_ARENA(scratch);
    BlockList headers = loop_headers(&scratch, graph);
    VEC_EACH(header, headers) {
        Loop loop;
        if (graph->may_hoist_guards && loop_find(&loop, &scratch, graph, *header) && loop.entry &&
            loop_staying_successor(&loop, *header) && header_can_run_twice(&loop) && body_has_guard(&loop)) {
            loop_peel_header(graph, &loop);
            graph_order_blocks(graph);
        }
    }
}
