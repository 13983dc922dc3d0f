/* Replaces the range check of a[i + offset], where i counts towards an invariant limit, by checks of the first and the
 * last index before the loop. Those are made in 64 bits, where they cannot wrap. */
#include "jit/passes/loops/hoist.h"

enum { MAX_COUNTERS = 8 };

#define AS_NEGATED(name, text, negated, swapped) [CONDITION_##name] = CONDITION_##negated,
#define AS_SWAPPED(name, text, negated, swapped) [CONDITION_##name] = CONDITION_##swapped,
static const Condition negations[] = {FOR_EACH_CONDITION(AS_NEGATED)}, swaps[] = {FOR_EACH_CONDITION(AS_SWAPPED)};

static bool is_invariant(const Hoist *h, Node *node)
{
    return !loop_has(&h->loop, node_resolved(node)->block);
}

static bool counts_up(Condition condition)
{
    return condition == CONDITION_LT || condition == CONDITION_LE;
}

static void note_bound(Hoist *h, Node *phi, Condition condition, Node *limit)
{
    bool counts_down = condition == CONDITION_GT || condition == CONDITION_GE;
    if (phi->op != IR_PHI || phi->block != h->loop.header || phi->type != TYPE_I32 || !is_invariant(h, limit) ||
        !(counts_up(condition) || counts_down) || h->counters.count == MAX_COUNTERS)
        return;
    uint32_t entry = block_predecessor_index(phi->block, h->entry);
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const Node *next = node_resolved(phi->inputs[i]);
        if (i != entry &&
            !(next->op == IR_ADD && next->inputs[0] == phi && node_is_constant(next->inputs[1], counts_down ? -1 : 1)))
            return;
    }
    VEC_PUSH(h->scratch, h->counters, (Counter){phi, phi->inputs[entry], limit, condition});
}

void hoist_note_test(Hoist *h, Node *test, bool is_nonzero)
{
    if (test->op != IR_COMPARE)
        return;
    Condition condition = is_nonzero ? test->condition : negations[test->condition];
    note_bound(h, test->inputs[0], condition, test->inputs[1]);
    note_bound(h, test->inputs[1], swaps[condition], test->inputs[0]);
}

/* NULL unless `index` is the phi plus something invariant. */
static Node *offset_from(const Hoist *h, const Node *phi, const Node *index)
{
    for (uint32_t i = 0; index->op == IR_ADD && i < 2; i++)
        if (index->inputs[i] == phi && is_invariant(h, index->inputs[!i]))
            return index->inputs[!i];
    return index == phi ? graph_constant(h->graph, TYPE_I32, 0) : NULL;
}

static Node *wide_sum(const Hoist *h, Node *a, Node *b, int64_t c)
{
    Node *end = h->entry->last;
    Node *x = simplify_emit(h->s, end, IR_CONVERT, TYPE_I64, a, NULL);
    Node *y = simplify_emit(h->s, end, IR_CONVERT, TYPE_I64, b, NULL);
    Node *sum = simplify_emit(h->s, end, IR_ADD, TYPE_I64, x, y);
    return simplify_emit(h->s, end, IR_ADD, TYPE_I64, sum, graph_constant(h->graph, TYPE_I64, c));
}

static bool replace_check(Hoist *h, Node *guard, const Counter *counter, Node *offset, Node *length)
{
    Node *end = h->entry->last, *zero = graph_constant(h->graph, TYPE_I32, 0);
    bool is_up = counts_up(counter->condition);
    Node *lowest = wide_sum(h, is_up ? counter->start : counter->limit, offset, counter->condition == CONDITION_GT);
    Node *past_highest =
        wide_sum(h, is_up ? counter->limit : counter->start, offset, counter->condition != CONDITION_LT);
    /* A counter that may reach the end of the ints would wrap around, and pass its test again. */
    bool is_inclusive = counter->condition == CONDITION_LE || counter->condition == CONDITION_GE;
    Node *extreme = graph_constant(h->graph, TYPE_I32, is_up ? INT32_MAX : INT32_MIN);
    Node *tests[3];
    tests[0] = simplify_emit_compare(h->s, end, lowest, CONDITION_GE, graph_constant(h->graph, TYPE_I64, 0));
    tests[1] = simplify_emit_compare(h->s, end, past_highest, CONDITION_LE, wide_sum(h, length, zero, 0));
    tests[2] = simplify_emit_compare(h->s, end, is_inclusive ? counter->limit : zero, CONDITION_NE, extreme);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (node_is_constant(tests[i], 0))
            return false;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        Node *moved = node_clone(h->graph, guard);
        moved->inputs[0] = tests[i];
        moved->flag = true;
        hoist_to_entry(h, moved);
    }
    node_remove(guard);
    return true;
}

bool hoist_range_check(Hoist *h, Node *guard)
{
    /* Beside a call, the check costs too little to be worth more code. */
    const Node *test = guard->inputs[0];
    if (h->loop.clobbers || test->op != IR_COMPARE || !is_invariant(h, test->inputs[1]) ||
        test->condition != (guard->flag ? CONDITION_BELOW : CONDITION_NOT_BELOW))
        return false;
    VEC_EACH(counter, h->counters) {
        Node *offset = offset_from(h, counter->phi, test->inputs[0]);
        if (offset)
            return hoist_may_add_guards(h) && replace_check(h, guard, counter, offset, test->inputs[1]);
    }
    return false;
}
