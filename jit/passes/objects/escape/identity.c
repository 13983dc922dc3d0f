/* Compares references without allocating the virtual objects among them. */
#include "jit/ir/boxes.h"
#include "jit/passes/objects/escape/escape.h"

/* A reference is `real` where the test holds. Elsewhere it is a virtual object, which equals only itself. */
typedef struct {
    Node *is_real, *real;
} Identity;

/* A cached box is never null, so a test for null need not look at the cache. */
static Identity identity_of(Escape *e, Place *place, Node *reference, bool is_null_test)
{
    const Snapshot *snapshot = place_find_virtual(e, place, reference);
    Node *zero = graph_constant(e->graph, TYPE_I32, 0), *one = graph_constant(e->graph, TYPE_I32, 1);
    if (!snapshot)
        return (Identity){one, escape_real_value(e, place, reference)};
    Identity absent = {snapshot->values[SLOT_IS_ABSENT], snapshot->values[SLOT_SUBSTITUTE]};
    const Layout *layout = escape_object(e, reference)->layout;
    if (!layout->cache || is_null_test)
        return absent;
    CacheLookup lookup = box_emit_lookup(e->graph, e->is_rewriting ? place->position : NULL, layout->cache,
                                         snapshot->values[FIRST_FIELD_SLOT]);
    Node *cached =
        place_emit(e, place, (Node){.op = IR_LOAD_ELEMENT, .type = TYPE_REF, .kind = KIND_REF}, 2,
                   (Node *[]){layout->cache, place_emit_select(e, place, lookup.is_cached, lookup.index, zero)});
    return (Identity){place_emit_select(e, place, absent.is_real, one, lookup.is_cached),
                      place_emit_select(e, place, absent.is_real, absent.real, cached)};
}

static Node *emit_and(const Escape *e, const Place *place, Node *a, Node *b)
{
    return place_emit(e, place, (Node){.op = IR_AND, .type = TYPE_I32}, 2, (Node *[]){a, b});
}

static Node *emit_are_same(Escape *e, Place *place, Node *a, Node *b)
{
    if (a == b)
        return graph_constant(e->graph, TYPE_I32, 1);
    Identity x = identity_of(e, place, a, node_is_constant(b, 0)), y = identity_of(e, place, b, node_is_constant(a, 0));
    if (node_is_constant(x.is_real, 0) || node_is_constant(y.is_real, 0))
        return graph_constant(e->graph, TYPE_I32, 0);
    Node *are_same = place_emit_compare(e, place, x.real, CONDITION_EQ, y.real);
    return emit_and(e, place, emit_and(e, place, x.is_real, y.is_real), are_same);
}

Node *escape_compare(Escape *e, Place *place, const Node *compare)
{
    Node *a = escape_value(e, compare->inputs[0]), *b = escape_value(e, compare->inputs[1]);
    if (!place_find_virtual(e, place, a) && !place_find_virtual(e, place, b))
        return NULL;
    Node *are_same = emit_are_same(e, place, a, b);
    if (compare->condition == CONDITION_EQ)
        return are_same;
    if (are_same->op == IR_CONSTANT)
        return graph_constant(e->graph, TYPE_I32, !are_same->number);
    return place_emit_compare(e, place, are_same, CONDITION_EQ, graph_constant(e->graph, TYPE_I32, 0));
}
