/* Dresses a real reference as an absent object, so that it can merge with a virtual one. */
#include "jit/passes/objects/escape/escape.h"

static Snapshot *absent(Escape *e, Candidate *object, Node *real, bool is_opaque)
{
    Snapshot *snapshot = snapshot_new(e, object->layout, NULL);
    snapshot->values[SLOT_IS_OPAQUE] = graph_constant(e->graph, TYPE_I32, is_opaque);
    snapshot->values[SLOT_IS_ABSENT] = graph_constant(e->graph, TYPE_I32, 1);
    snapshot->values[SLOT_SUBSTITUTE] = real;
    escape_account(object)->has_opaque |= is_opaque;
    return snapshot;
}

static bool trust_fields(Escape *e, const Layout *layout)
{
    for (uint32_t i = FIRST_FIELD_SLOT; i < layout->slots.count && layout->is_immutable; i++)
        graph_trust_final(e->graph, layout->slots.items[i].field);
    return layout->is_immutable;
}

/* The finals of an immutable object are read on the edge. */
const Snapshot *escape_substitute_input(Escape *e, Place *edge, Candidate *phi, Node *real)
{
    Layout *layout = phi->layout;
    RefType type = simplify_type(e->facts, edge->position->block, real);
    if (type.is_null)
        return absent(e, phi, graph_object(e->graph, NULL), false);
    if (!type.is_non_null || !type.is_exact || type.klass != layout->klass || !trust_fields(e, layout))
        return phi->shuns_opaque ? NULL : absent(e, phi, real, true);
    layout->has_substitutes = true;
    Snapshot *snapshot = absent(e, phi, real, false);
    for (uint32_t i = FIRST_FIELD_SLOT; i < layout->slots.count; i++) {
        Field *field = layout->slots.items[i].field;
        snapshot->values[i] =
            place_emit(e, edge, (Node){.op = IR_LOAD_FIELD, .type = ir_type_of(field->kind), .field = field}, 1, &real);
    }
    return snapshot;
}

/* Its fields may be anything. Those from before the paths parted are at hand, and mostly need no phis. */
const Snapshot *escape_substitute_escaped(Escape *e, const Block *merge, const Place *edge, Candidate *object,
                                          const Snapshot *kept)
{
    Snapshot *snapshot = absent(e, object, place_find(edge, object)->real, true);
    snapshot->lock_depth = kept->lock_depth;
    const Snapshot *above = place_find_virtual(e, &e->at_end[merge->dominator->id], object->name);
    for (uint32_t i = FIRST_FIELD_SLOT; above && i < object->layout->slots.count; i++) {
        const Candidate *held = escape_object(e, above->values[i]);
        if (!held || place_find(edge, held))
            snapshot->values[i] = above->values[i];
    }
    return snapshot;
}
