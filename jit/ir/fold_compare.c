/* Comparisons: those whose result is known, and those that only repeat or negate another. */
#include "jit/ir/simplifier.h"

#include "vm/link/mirror.h"

/* A test of whether `a` and `b` compare with one of these outcomes. */
static Node *emit_test(Simplifier *s, Node *position, Node *a, Outcomes outcomes, Node *b)
{
    Condition condition = outcomes_as_condition(outcomes, a->type);
    if (condition != CONDITION_NONE)
        return simplify_emit_compare(s, position, a, condition, b);
    /* "Less or unordered" is no condition, but its opposite is. */
    condition = outcomes_as_condition(~outcomes, a->type);
    if (condition == CONDITION_NONE)
        return NULL;
    return simplify_emit_compare(s, position, simplify_emit_compare(s, position, a, condition, b), CONDITION_EQ,
                                 graph_constant(s->graph, TYPE_I32, 0));
}

static Node *fold_compare_of_ordering(Simplifier *s, Node *node, const Node *ordering, int64_t b)
{
    Outcomes outcomes = (condition_holds(node->condition, -1, b) ? LESS : 0) |
                        (condition_holds(node->condition, 0, b) ? EQUAL : 0) |
                        (condition_holds(node->condition, 1, b) ? GREATER : 0) |
                        (condition_holds(node->condition, ordering->number, b) ? UNORDERED : 0);
    return emit_test(s, node, ordering->inputs[0], outcomes, ordering->inputs[1]);
}

/* The result is not known, so it is either the boolean or its negation. */
static Node *fold_compare_of_boolean(Simplifier *s, Node *node, Node *a, int64_t b)
{
    if (condition_holds(node->condition, 1, b))
        return a;
    if (a->op == IR_COMPARE) {
        Condition negated = outcomes_as_condition(~outcomes_of_condition(a->condition), a->inputs[0]->type);
        if (negated != CONDITION_NONE)
            return simplify_emit_compare(s, node, a->inputs[0], negated, a->inputs[1]);
    }
    node->condition = CONDITION_EQ;
    node->inputs[1] = graph_constant(s->graph, TYPE_I32, 0);
    return NULL;
}

/* The class that a reference is known to be the mirror of, or NULL. */
static Node *reflected_class(Simplifier *s, const Node *node)
{
    Object *object = node_object(node);
    if (object && object_class(object) == known.Class)
        return graph_class(s->graph, mirror_class(object));
    return node->op == IR_MIRROR ? node->inputs[0] : NULL;
}

/* The int that a long is known to be the extension of, or NULL. */
static Node *unextended(Simplifier *s, const Node *node)
{
    if (node->op == IR_CONSTANT && node->number == (int32_t)node->number)
        return graph_constant(s->graph, TYPE_I32, node->number);
    return node->op == IR_CONVERT && node->inputs[0]->type == TYPE_I32 ? node->inputs[0] : NULL;
}

/* Where the result is known for each choice of a select, it is that select's test or the opposite. */
static Node *fold_compare_of_select(Simplifier *s, Node *node, const Node *select, Node *b)
{
    Node *results[2];
    for (uint32_t i = 0; i < 2; i++) {
        Truth truth = simplify_relation(s, node->block, select->inputs[1 + i], node->condition, b);
        if (truth == TRUTH_UNKNOWN)
            return NULL;
        results[i] = graph_constant(s->graph, TYPE_I32, truth == TRUTH_TRUE);
    }
    return simplify_emit_select(s, node, select->inputs[0], results[0], results[1]);
}

/* The x of x + MIN_VALUE or x ^ MIN_VALUE, which is how Java compares without sign; or NULL. */
static Node *unbiased(Simplifier *s, const Node *node)
{
    int64_t bias = range_of_type(node->type).min;
    if (node->op == IR_CONSTANT)
        return graph_constant(s->graph, node->type, node->number ^ bias);
    bool is_biased = (node->op == IR_ADD || node->op == IR_XOR) && node_is_constant(node->inputs[1], bias);
    return is_biased ? node->inputs[0] : NULL;
}

static Node *fold_biased_compare(Simplifier *s, Node *node)
{
    Condition condition = node->condition;
    bool is_swapped = condition == CONDITION_GT || condition == CONDITION_LE;
    if (!is_swapped && condition != CONDITION_LT && condition != CONDITION_GE)
        return NULL;
    Node *a = node->inputs[0]->op == IR_CONSTANT ? NULL : unbiased(s, node->inputs[0]);
    Node *b = a ? unbiased(s, node->inputs[1]) : NULL;
    if (!b)
        return NULL;
    condition = condition == CONDITION_LT || condition == CONDITION_GT ? CONDITION_BELOW : CONDITION_NOT_BELOW;
    return simplify_emit_compare(s, node, is_swapped ? b : a, condition, is_swapped ? a : b);
}

Node *fold_compare(Simplifier *s, Node *node)
{
    Node *a = node->inputs[0], *b = node->inputs[1];
    Truth truth = simplify_relation(s, node->block, a, node->condition, b);
    if (truth != TRUTH_UNKNOWN)
        return graph_constant(s->graph, TYPE_I32, truth == TRUTH_TRUE);

    Condition swapped = outcomes_as_condition(outcomes_swapped(outcomes_of_condition(node->condition)), a->type);
    if (swapped != CONDITION_NONE && !node_is_literal(b) && (node_is_literal(a) || a->id > b->id)) {
        node->condition = swapped;
        node->inputs[0] = b;
        node->inputs[1] = a;
        a = node->inputs[0];
        b = node->inputs[1];
    }

    Node *chosen = a->op == IR_SELECT ? fold_compare_of_select(s, node, a, b) : NULL;
    if (!chosen && ir_type_is_integer(a->type))
        chosen = fold_biased_compare(s, node);
    if (chosen)
        return chosen;
    if (a->type == TYPE_REF || a->type == TYPE_I64) {
        Node *(*underlying)(Simplifier *, const Node *) = a->type == TYPE_REF ? reflected_class : unextended;
        Node *x = underlying(s, a), *y = x ? underlying(s, b) : NULL;
        return y ? simplify_emit_compare(s, node, x, node->condition, y) : NULL;
    }
    if (a->type != TYPE_I32 || b->op != IR_CONSTANT)
        return NULL;
    if (a->op == IR_ORDERING)
        return fold_compare_of_ordering(s, node, a, b->number);
    if (range_contains((Range){0, 1}, simplify_range(s, node->block, a)))
        return fold_compare_of_boolean(s, node, a, b->number);
    return NULL;
}

Node *fold_ordering(Simplifier *s, Node *node)
{
    Outcomes outcomes = facts_outcomes(s, node->block, node->inputs[0], node->inputs[1]);
    if (outcomes == EQUAL || outcomes == UNORDERED)
        return graph_constant(s->graph, TYPE_I32, outcomes == EQUAL ? 0 : node->number);
    if (!(outcomes & ~LESS) || !(outcomes & ~GREATER))
        return graph_constant(s->graph, TYPE_I32, outcomes & LESS ? -1 : 1);
    return NULL;
}
