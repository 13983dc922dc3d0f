/* Frame states that refer to virtual objects get descriptions of them, from which deoptimization rebuilds them. */
#include "jit/ir/boxes.h"
#include "jit/passes/objects/escape/escape.h"

typedef struct {
    enum { UNEXAMINED, PLAIN, HAS_OBJECTS } contents;
    uint32_t copied_in; /* which series `copy` belongs to */
    Node *copy;
} StateCopy;

/* While the objects stay as they are, states share their copies: guards then share exits, and callees their callers. */
typedef struct StateCopies {
    uint32_t version, series;
    StateCopy *by_id;
} StateCopies;

/* Descriptions from an earlier round count too, as they may hold objects of this one. */
static bool has_objects(Escape *e, Node *node)
{
    if (!node || node->op != IR_STATE)
        return node && (node->op == IR_VIRTUAL_OBJECT || node->op == IR_VIRTUAL_FIELD || escape_object(e, node));
    StateCopy *info = &e->copies->by_id[node->id];
    if (info->contents == UNEXAMINED) {
        bool found = has_objects(e, node->state);
        for (uint32_t i = 0; i < node->input_count && !found; i++)
            found = has_objects(e, node->inputs[i]);
        info->contents = found ? HAS_OBJECTS : PLAIN;
    }
    return info->contents == HAS_OBJECTS;
}

static void add_field(Escape *e, Node *description, Kind kind, uint32_t offset, Node *value)
{
    Node *field = node_new(e->graph, IR_VIRTUAL_FIELD, TYPE_VOID, 1, &value);
    field->kind = kind;
    field->number = offset;
    description->inputs[description->input_count++] = field;
}

static Node *rewrite(Escape *e, const Place *place, Node *node);

/* `result` is set first, as the fields may lead back to the object. */
static void describe(Escape *e, const Place *place, const Candidate *object, Node **result)
{
    const Layout *layout = object->layout;
    const Snapshot *snapshot = place_find(place, object);
    if (snapshot->real) {
        *result = snapshot->real;
        return;
    }
    Node *description = *result = node_new(e->graph, IR_VIRTUAL_OBJECT, TYPE_REF, layout->slots.count + 1, NULL);
    description->klass = layout->klass;
    description->number = snapshot->lock_depth;
    description->input_count = 0;
    if (layout->cache)
        add_field(e, description, KIND_REF, VIRTUAL_BOX_CACHE, layout->cache);
    if (class_is_array(layout->klass))
        add_field(e, description, KIND_INT, offsetof(Array, length),
                  graph_constant(e->graph, TYPE_I32, layout->length));
    for (uint32_t i = SLOT_IS_ABSENT; i < layout->slots.count; i++)
        if (!node_is_constant(snapshot->values[i], 0))
            add_field(e, description, layout->slots.items[i].kind, layout->slots.items[i].offset,
                      rewrite(e, place, snapshot->values[i]));
}

static Node *rewrite(Escape *e, const Place *place, Node *node)
{
    node = escape_value(e, node);
    if (!has_objects(e, node))
        return node;
    StateCopy *info = &e->copies->by_id[node->id];
    if (info->copied_in == e->copies->series)
        return info->copy;
    info->copied_in = e->copies->series;
    if (escape_object(e, node)) {
        describe(e, place, escape_object(e, node), &info->copy);
        return info->copy;
    }
    info->copy = node_clone(e->graph, node);
    for (uint32_t i = 0; i < node->input_count; i++)
        info->copy->inputs[i] = rewrite(e, place, node->inputs[i]);
    info->copy->state = rewrite(e, place, node->state);
    return info->copy;
}

Node *escape_rewrite_state(Escape *e, const Place *place, Node *state)
{
    if (!e->copies) {
        e->copies = ARENA_NEW(e->scratch, StateCopies, 1);
        *e->copies = (StateCopies){place->version, 1, ARENA_NEW(e->scratch, StateCopy, e->node_count)};
    }
    e->copies->series += e->copies->version != place->version;
    e->copies->version = place->version;
    return rewrite(e, place, state);
}
