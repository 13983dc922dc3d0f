/* The objects at one place, and new nodes there. */
#include "jit/passes/objects/escape/escape.h"

Snapshot *snapshot_new(const Escape *e, const Layout *layout, const Snapshot *from)
{
    size_t size_bytes = sizeof(Snapshot) + layout->slots.count * sizeof(Node *);
    if (from)
        return arena_copy(e->sweep_arena, from, size_bytes);
    Snapshot *snapshot = arena_alloc(e->sweep_arena, size_bytes);
    for (uint32_t i = 0; i < layout->slots.count; i++)
        snapshot->values[i] = graph_constant(e->graph, ir_type_of(layout->slots.items[i].kind), 0);
    return snapshot;
}

static Entry *find_entry(const Place *place, const Candidate *object)
{
    for (uint32_t i = place->entries.count; i-- > 0;)
        if (place->entries.items[i].object == object)
            return &place->entries.items[i];
    return NULL;
}

const Snapshot *place_find(const Place *place, const Candidate *object)
{
    const Entry *entry = find_entry(place, object);
    return entry ? entry->snapshot : NULL;
}

const Snapshot *place_find_virtual(const Escape *e, const Place *place, Node *node)
{
    const Candidate *object = escape_object(e, node);
    const Snapshot *snapshot = object ? place_find(place, object) : NULL;
    return snapshot && !snapshot->real ? snapshot : NULL;
}

void place_set(Escape *e, Place *place, Candidate *object, const Snapshot *snapshot)
{
    Entry *entry = find_entry(place, object);
    if (entry) {
        entry->snapshot = snapshot;
        place->version = escape_new_mark(e);
    } else {
        VEC_PUSH(e->sweep_arena, place->entries, (Entry){object, snapshot});
    }
}

void place_note_write(Place *place, const void *write)
{
    place->resume_state = NULL;
    place->last_write = write;
}

/* Until the last sweep, the node only stands for its value. */
Node *place_emit(const Escape *e, const Place *place, Node model, uint32_t input_count, Node *const *inputs)
{
    if (!e->is_rewriting && model.type == TYPE_VOID)
        return NULL;
    return node_emit(e->graph, e->is_rewriting ? place->position : NULL, model, input_count, inputs);
}

Node *place_emit_compare(const Escape *e, const Place *place, Node *a, Condition condition, Node *b)
{
    return place_emit(e, place, (Node){.op = IR_COMPARE, .type = TYPE_I32, .condition = condition}, 2,
                      (Node *[]){a, b});
}

Node *place_emit_select(const Escape *e, const Place *place, Node *test, Node *if_true, Node *if_false)
{
    if (test->op == IR_CONSTANT || if_true == if_false)
        return node_is_constant(test, 0) ? if_false : if_true;
    return place_emit(e, place, (Node){.op = IR_SELECT, .type = if_true->type}, 3, (Node *[]){test, if_true, if_false});
}
