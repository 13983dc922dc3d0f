/* Partial escape analysis: objects become the values of their fields, and are allocated only on the paths where they
 * escape (Stadler, Würthinger and Mössenböck, CGO 2014). */
#include "jit/passes/objects/escape/escape.h"

#include "jit/ir/pause.h"
#include "vm/flags/flags.h"

/* A round can free one more level of objects that fields hold across merges. Both limits only bound the time. */
enum { MAX_ROUNDS = 4, MAX_SWEEPS = 48 };

static void sweep(Escape *e)
{
    SCOPED_ARENA(arena);
    e->sweep_arena = &arena;
    e->values = ARENA_NEW(&arena, Node *, e->node_count);
    e->at_end = ARENA_NEW(&arena, Place, e->graph->blocks.count);
    e->has_learnt = e->may_gain_from_round = false;
    e->loop_headers.count = 0;
    VEC_EACH(object, e->candidates) {
        (*object)->is_tracked = false;
        (*object)->account = (Account){0};
    }
    FOR_BLOCKS(block, e->graph) {
        graph_pause(e->graph);
        Place *place = &e->at_end[block->id];
        escape_enter_block(e, block, place);
        FOR_NODES(node, block)
            if (node->op != IR_PHI)
                escape_visit(e, place, node);
    }
    escape_finish_loops(e);
    e->sweep_arena = NULL;
}

static bool has_allocation(const Graph *graph)
{
    FOR_BLOCKS(block, graph)
        FOR_NODES(node, block)
            if (node_is_allocation(node) || node->op == IR_BOX)
                return true;
    return false;
}

/* Returns whether another round may find more. */
static bool run_round(Graph *graph)
{
    SCOPED_ARENA(scratch);
    /* A path that cannot be taken, or a phi that nothing uses, would make objects escape. */
    Escape e = {.graph = graph, .facts = simplify_graph(graph), .scratch = &scratch};
    phis_run(graph);
    dead_run(graph);
    e.node_count = graph->node_count;
    escape_find_candidates(&e);
    if (!e.candidates.count)
        return false;
    escape_find_liveness(&e);
    for (uint32_t i = 0; i < MAX_SWEEPS; i++) {
        sweep(&e);
        if (!e.has_learnt)
            escape_give_up_unprofitable(&e);
        if (e.has_learnt)
            continue;
        escape_report(&e);
        e.is_rewriting = true;
        sweep(&e);
        CHECK(!e.has_learnt);
        escape_add_branches(&e);
        graph_apply_replacements(graph);
        return e.may_gain_from_round;
    }
    return false;
}

void escape_run(Graph *graph)
{
    for (uint32_t i = 0; flags.DoEscapeAnalysis && i < MAX_ROUNDS && has_allocation(graph) && run_round(graph);)
        i++;
}
