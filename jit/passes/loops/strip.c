/* Takes the poll out of a loop where another poll serves, where the loop is short, or by strip-mining: a counted loop
 * then runs a bounded strip of iterations at a time, and polls between strips.
 *
 *     outer:  strip_end = min(end, counter + span)
 *     header: ... if (counter < strip_end) { ...; goto header }
 *     check:  if (counter < end) { poll; goto outer }
 *
 * Guards before a loop take their state from its poll, so this is the last of the loop passes. */
#include "jit/passes/loops/strip.h"

#include <sys/param.h>

#include "jit/passes/loops/copy.h"
#include "jit/passes/pass_list.h"

enum { NODES_BETWEEN_POLLS = 1 << 21, MIN_STRIP_TRIPS = 256, MAX_STRIP_TRIPS = 1 << 16 };
/* A loop that averages fewer iterations than this is expected to stay within one strip. */
enum { SHORT_TRIPS = 300 };
enum { MAX_TRIPS_TO_POLL_LATE = 4 };
enum { MIN_TRIPS_TO_MINE = 8 }; /* with fewer, polls cost less than the outer loop */

static bool polls_anyway(const Loop *loop, const Node *own_poll)
{
    VEC_EACH(block, loop->members)
        if (loop_always_runs(loop, *block))
            FOR_NODES(node, *block)
                if (node->op == IR_CALL || node->op == IR_CALL_VIRTUAL || (node->op == IR_POLL && node != own_poll))
                    return true;
    return false;
}

/* These may work through a whole array, and do not poll. */
static bool may_take_long(const Node *node)
{
    return node->op == IR_CALL_LEAF || node->op == IR_COPY_ELEMENTS || node->op == IR_SCAN || node->op == IR_FILL;
}

static bool has_brief_iterations(const Loop *loop)
{
    VEC_EACH(block, loop->members)
        FOR_NODES(node, *block)
            if (may_take_long(node) &&
                (loop_always_runs(loop, *block) || (*block)->frequency * 32 > loop_frequency(loop)))
                return false;
    return loop->is_innermost;
}

/* Whether an iteration that has got as far as the counter's test can start again. */
static bool can_restart(const Loop *loop, const Counter *counter)
{
    VEC_EACH(block, loop->members)
        FOR_NODES(node, *block)
            if (!node_can_repeat(node) && !counter_has_passed(loop, counter, node))
                return false;
    return true;
}

/* If not, as in a do-while loop, the rest of the iteration is copied. That takes it to be one block. */
static bool can_finish(const Loop *loop, const Counter *counter)
{
    const Block *block = counter->test->block;
    if (counter->test->op == IR_BRANCH)
        block = loop_staying_successor(loop, block);
    return block->last->op == IR_GOTO && block->successors.items[0] == loop->header;
}

/* The profile never saw the loop end, so its blocks have only the frequencies of a guess. */
static void count_as_long(const Loop *loop)
{
    float guessed = loop_frequency(loop), wanted = loop->entry->frequency * SHORT_TRIPS;
    VEC_EACH(block, loop->members)
        if (guessed > 0 && guessed < wanted)
            (*block)->frequency *= wanted / guessed;
}

/* Puts a loop around the loop, which goes back from `again` with the values that `next` has for the header's phis. */
static void add_outer_header(Graph *graph, const Loop *loop, Block *again, Substitution *next)
{
    Block *outer = loop_add_outer_header(graph, loop);
    outer->frequency += again->frequency;
    Node *outer_phi = outer->first;
    FOR_PHIS(phi, loop->header) {
        node_add_input(graph, outer_phi, substitute(next, phi));
        outer_phi = outer_phi->next;
    }
    block_connect(graph, again, outer);
}

/* Afterwards the preheader and the counter are those of the inner loop. */
static void mine(Preheader *p, Counter *counter, Node *wide, Node *span)
{
    Graph *graph = p->graph;
    const Loop *loop = &p->loop;
    Block *tested = counter->test->block;
    bool restarts = can_restart(loop, counter);
    Node *poll = loop_poll(loop);
    Block *staying = tested->successors.items[0], *exit = tested->successors.items[1];
    Block *check = block_with_goto(graph, loop->entry->frequency), *again = block_new(graph);
    again->frequency = check->frequency / 16;

    SCOPED_ARENA(scratch);
    Substitution next = substitution_new(&scratch, graph);
    if (restarts) {
        node_append(again, node_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
    } else {
        Substitution rest = substitution_new(&scratch, graph);
        copy_straight_code(&rest, staying, again);
        FOR_PHIS(phi, loop->header)
            next.nodes[phi->id] = substitute(&rest, phi->inputs[block_predecessor_index(loop->header, staying)]);
    }
    node_remove(poll);
    poll->state = substitute(&next, poll->state);
    node_insert_before(again->last, poll);
    add_outer_header(graph, loop, again, &next);

    tested->successors.items[1] = check;
    VEC_PUSH(graph->arena, check->predecessors, tested);
    block_connect(graph, check, again);
    block_replace_predecessor(graph, exit, tested, check);
    branch_on_counter(graph, check, counter, wide);
    graph_order_blocks(graph);

    CHECK(preheader_find(p, loop->header));
    counter->first = *loop_entry_input(loop, wide);
    counter->end = counter->test->inputs[0]->inputs[1] =
        preheader_choose(p, preheader_emit(p, IR_ADD, counter->first, span),
                         counter->is_rising ? CONDITION_LT : CONDITION_GT, counter->end);
}

static bool require_short(Preheader *p, const Counter *counter, Node *span)
{
    Node *size = counter->is_rising ? span : preheader_emit(p, IR_NEG, span, NULL);
    Node *test = preheader_compare(p, counter_distance(p, counter), CONDITION_LE, size);
    bool looks_short = loop_trips(&p->loop) < SHORT_TRIPS && counter_ends_loop(&p->loop, counter);
    return (looks_short || node_is_constant(test, 1)) && preheader_require(p, REASON_TRIP_COUNT, &test, 1);
}

static void reshape(Preheader *p, Counter *counter, Node *span, bool is_short)
{
    bool has_vector_shape = loop_has_vector_shape(&p->loop);
    Node *wide = widen_counter(p, counter);
    widen_indices(p, counter, wide);
    /* In a vector, an int that counts is cheaper than the lower halves of longs. */
    Followers followers = has_vector_shape ? (Followers){0} : followers_find(p, counter, wide);
    if (is_short)
        node_remove(loop_poll(&p->loop));
    else
        mine(p, counter, wide, span);
    followers_replace(p->graph, followers, wide);
    if (has_vector_shape)
        loop_open_to_vectors(p, counter);
    graph_apply_replacements(p->graph);
}

static void remove_poll_by_counter(Preheader *p)
{
    const Loop *loop = &p->loop;
    Counter counter;
    if (!has_brief_iterations(loop) || loop_mostly_calls(loop) || !counter_find(loop, &counter) ||
        !counter_measure(p, &counter))
        return;
    int64_t trips = MAX(MIN(NODES_BETWEEN_POLLS / loop->size, MAX_STRIP_TRIPS), MIN_STRIP_TRIPS);
    Node *span = preheader_emit(p, IR_MUL, counter.step, graph_constant(p->graph, TYPE_I64, trips));
    bool is_short = require_short(p, &counter, span);
    if (!is_short &&
        (loop_trips(loop) < MIN_TRIPS_TO_MINE || !(can_restart(loop, &counter) || can_finish(loop, &counter))))
        return;
    if (counter.test->op == IR_GUARD) {
        if (!loop->exit_count)
            count_as_long(loop);
        counter.test = guard_to_branch(p->graph, counter.test);
        graph_order_blocks(p->graph);
        CHECK(preheader_find(p, loop->header));
    }
    reshape(p, &counter, span, is_short);
}

/* In the header, a poll would also run on the way into the loop, which counts where there are few iterations. */
static void move_poll_to_back_edges(Preheader *p, Node *poll)
{
    Block *header = p->loop.header;
    node_remove(poll);
    VEC_EACH(latch, header->predecessors) {
        if (*latch == p->loop.entry)
            continue;
        SCOPED_ARENA(scratch);
        Substitution next = substitution_on_edge(&scratch, p->graph, *latch, header);
        Node *copy = node_clone(p->graph, poll);
        copy->state = substitute(&next, poll->state);
        node_insert_before((*latch)->last, copy);
    }
}

void strip_run(Graph *graph)
{
    SCOPED_ARENA(scratch);
    if (!loop_headers(&scratch, graph).count)
        return;
    Preheader p = {graph, simplify_graph(graph), .scratch = &scratch};
    BlockList headers = loop_headers(&scratch, graph);
    VEC_EACH(header, headers) {
        Node *poll = preheader_find(&p, *header) ? loop_poll(&p.loop) : NULL;
        if (poll)
            use_reciprocals(&p);
        if (poll && polls_anyway(&p.loop, poll))
            node_remove(poll);
        else if (poll)
            remove_poll_by_counter(&p);
        if (poll && poll->block == *header && p.loop.is_innermost && loop_trips(&p.loop) < MAX_TRIPS_TO_POLL_LATE)
            move_poll_to_back_edges(&p, poll);
    }
}
