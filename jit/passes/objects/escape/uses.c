/* What each node does to virtual objects. A use that this file does not know is an escape. */
#include "jit/passes/objects/escape/escape.h"

enum {
    MAX_SELECTED_LENGTH = 8, /* of an array that is used at a variable index */
    TESTS_PER_BRANCH = 2,
    MAX_USE_INPUTS = 3,
};

typedef struct {
    Escape *e;
    Place *place;
    Node *node;
    Candidate *object; /* its first input, which is virtual */
    const Snapshot *snapshot;
} Use;

/* `value` is NULL if the node has none. */
static bool eliminate(Escape *e, Node *node, Node *value)
{
    e->values[node->id] = value;
    e->may_gain_from_round |= value != NULL;
    if (e->is_rewriting && value && !escape_object(e, value))
        node_replace(node, value);
    else if (e->is_rewriting)
        node_remove(node);
    return true;
}

static Snapshot *change_snapshot(const Use *u)
{
    Snapshot *snapshot = snapshot_new(u->e, u->object->layout, u->snapshot);
    place_set(u->e, u->place, u->object, snapshot);
    return snapshot;
}

static Node *state_here(Escape *e, const Place *place, const Node *node)
{
    return e->is_rewriting ? escape_rewrite_state(e, place, node->state) : node->state;
}

static void note_effects(Escape *e, Place *place, const Node *node)
{
    if (node_has(node, OP_WRITES))
        place_note_write(place, node);
    if (node->op == IR_STORE_FIELD && node->field->access & ACC_FINAL)
        escape_note_final_store(e, node->field);
}

/* Replaces the node by `value`, except where the slot `test` is not 0: there it runs on the substitute. Fails if the
 * object escapes through a value that this needs. */
static bool eliminate_unless(const Use *u, uint32_t test, Node *value)
{
    Escape *e = u->e;
    Node *node = u->node;
    if (node_is_constant(u->snapshot->values[test], 0))
        return eliminate(e, node, value);
    Node *inputs[MAX_USE_INPUTS] = {u->snapshot->values[SLOT_SUBSTITUTE]};
    for (uint32_t i = 1; i < node->input_count; i++)
        inputs[i] = escape_real_value(e, u->place, node->inputs[i]);
    value = escape_real_value(e, u->place, value);
    if (place_find(u->place, u->object)->real)
        return false;
    escape_account(u->object)->tested += node->block->frequency * TESTS_PER_BRANCH;
    escape_account(u->object)->branch_count++;
    const Node *previous = node->previous;
    Node model = *node;
    model.state = node->state ? state_here(e, u->place, node) : NULL;
    Node *copy = place_emit(e, u->place, model, node->input_count, inputs);
    note_effects(e, u->place, node);
    return eliminate(
        e, node,
        escape_make_conditional(e, u->place, previous, u->snapshot->values[test], true, value ? copy : NULL, value));
}

static bool may_be_opaque(const Use *u)
{
    return !node_is_constant(u->snapshot->values[SLOT_IS_OPAQUE], 0);
}

static Node *stored_value(const Use *u, Kind kind)
{
    Node *value = escape_value(u->e, u->node->inputs[u->node->input_count - 1]);
    return value_as_stored(u->e->graph, u->e->is_rewriting ? u->node : NULL, value, kind);
}

static bool access_slot(const Use *u, uint32_t slot)
{
    const Layout *layout = u->object->layout;
    if (!node_has(u->node, OP_WRITES)) {
        escape_account(u->object)->reveals_reference |= u->node->type == TYPE_REF;
        return eliminate_unless(u, SLOT_IS_OPAQUE, u->snapshot->values[slot]);
    }
    /* Others may have the same cached box, or the same substitute whose fields were read ahead. */
    if (layout->cache || (layout->is_immutable && !node_is_constant(u->snapshot->values[SLOT_SUBSTITUTE], 0)))
        return false;
    Node *value = stored_value(u, layout->slots.items[slot].kind);
    if (!eliminate_unless(u, SLOT_IS_OPAQUE, NULL))
        return false;
    change_snapshot(u)->values[slot] = value;
    return true;
}

/* Code that is never reached may name a field or an element that the object lacks. */
static bool access_field(const Use *u)
{
    const Layout *layout = u->object->layout;
    for (uint32_t i = FIRST_FIELD_SLOT; i < layout->slots.count; i++)
        if (layout->slots.items[i].field == u->node->field)
            return access_slot(u, i);
    return false;
}

static bool holds_tracked_object(const Use *u)
{
    for (uint32_t i = FIRST_FIELD_SLOT; i < u->object->layout->slots.count; i++)
        if (escape_object(u->e, u->snapshot->values[i]))
            return true;
    return false;
}

/* Tests the index against each element. A select cannot choose among virtual objects. */
static bool access_by_selects(const Use *u, Node *index)
{
    Escape *e = u->e;
    int32_t length = u->object->layout->length;
    bool is_store = node_has(u->node, OP_WRITES);
    if (!length || length > MAX_SELECTED_LENGTH || may_be_opaque(u) || holds_tracked_object(u) ||
        (is_store && escape_object(e, u->node->inputs[2])))
        return false;
    escape_account(u->object)->tested += u->node->block->frequency * (float)length;
    Node *const *elements = &u->snapshot->values[FIRST_FIELD_SLOT];
    Node *value = is_store ? stored_value(u, u->node->kind) : elements[0];
    Snapshot *changed = is_store ? change_snapshot(u) : NULL;
    for (int32_t i = !is_store; i < length; i++) {
        Node *is_here = place_emit_compare(e, u->place, index, CONDITION_EQ, graph_constant(e->graph, index->type, i));
        if (changed)
            changed->values[FIRST_FIELD_SLOT + i] = place_emit_select(e, u->place, is_here, value, elements[i]);
        else
            value = place_emit_select(e, u->place, is_here, elements[i], value);
    }
    return eliminate(e, u->node, is_store ? NULL : value);
}

static bool access_element(const Use *u)
{
    const Layout *layout = u->object->layout;
    Node *index = escape_value(u->e, u->node->inputs[1]);
    if (access_kind_of_elements(layout->klass) != u->node->kind)
        return false;
    if (index->op != IR_CONSTANT)
        return access_by_selects(u, index);
    return index->number >= 0 && index->number < layout->length && access_slot(u, FIRST_FIELD_SLOT + index->number);
}

/* An access through Unsafe at a constant offset. No other thread can see the object, so atomic ones are plain too. */
static bool access_raw(const Use *u)
{
    Escape *e = u->e;
    Node *node = u->node, *offset = escape_value(e, node->inputs[1]);
    const Layout *layout = u->object->layout;
    uint32_t slot = FIRST_FIELD_SLOT;
    while (slot < layout->slots.count && !node_is_constant(offset, layout->slots.items[slot].offset))
        slot++;
    if (slot == layout->slots.count || layout->slots.items[slot].kind != node->kind || layout->cache ||
        !node_is_constant(u->snapshot->values[SLOT_IS_ABSENT], 0))
        return false;
    Node *old = u->snapshot->values[slot];
    if (node->op == IR_LOAD_RAW)
        return eliminate(e, node, old);
    if (node->op != IR_STORE_RAW && node->kind != KIND_INT && node->kind != KIND_LONG && node->kind != KIND_REF)
        return false;
    Node *value = stored_value(u, node->kind);
    if (node->op == IR_FETCH_ADD)
        value = place_emit(e, u->place, (Node){.op = IR_ADD, .type = node->type}, 2, (Node *[]){old, value});
    if (node->op == IR_COMPARE_EXCHANGE) {
        Node *expected = escape_value(e, node->inputs[2]);
        if (escape_object(e, old) || escape_object(e, expected) || escape_object(e, value))
            return false;
        value =
            place_emit_select(e, u->place, place_emit_compare(e, u->place, old, CONDITION_EQ, expected), value, old);
    }
    change_snapshot(u)->values[slot] = value;
    return eliminate(e, node, node->op == IR_STORE_RAW ? NULL : old);
}

/* A reachability fence on an object also protects what the object holds. */
static void keep_alive(const Use *u, Node *value, uint32_t mark)
{
    const Snapshot *snapshot = place_find_virtual(u->e, u->place, value);
    Candidate *object = escape_object(u->e, value);
    if (!snapshot && value->type == TYPE_REF && value->op != IR_CONSTANT)
        place_emit(u->e, u->place, (Node){.op = IR_KEEP_ALIVE}, 1,
                   (Node *[]){escape_real_value(u->e, u->place, value)});
    if (!snapshot || object->mark == mark)
        return;
    object->mark = mark;
    for (uint32_t i = 0; i < object->layout->slots.count; i++)
        keep_alive(u, snapshot->values[i], mark);
}

static bool change_lock_depth(const Use *u, int32_t change)
{
    if (u->object->layout->cache || (change < 0 && !u->snapshot->lock_depth))
        return false;
    if (node_is_constant(u->snapshot->values[SLOT_SUBSTITUTE], 0))
        eliminate(u->e, u->node, NULL);
    else
        eliminate_unless(u, SLOT_IS_ABSENT, NULL);
    change_snapshot(u)->lock_depth += change;
    return true;
}

/* Returns whether the node can do without the object. */
static bool visit_use(const Use *u)
{
    Escape *e = u->e;
    const Layout *layout = u->object->layout;
    switch (u->node->op) {
    case IR_LOAD_FIELD:
    case IR_STORE_FIELD: return access_field(u);
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT: return access_element(u);
    case IR_LOAD_RAW:
    case IR_STORE_RAW:
    case IR_COMPARE_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_EXCHANGE: return access_raw(u);
    case IR_CLASS_OF: return eliminate_unless(u, SLOT_IS_OPAQUE, graph_class(e->graph, layout->klass));
    case IR_LENGTH: return eliminate_unless(u, SLOT_IS_OPAQUE, graph_constant(e->graph, TYPE_I32, layout->length));
    case IR_PUBLISH:
        if (may_be_opaque(u))
            place_emit(e, u->place, *u->node, 1, &u->snapshot->values[SLOT_SUBSTITUTE]);
        return eliminate(e, u->node, NULL);
    case IR_KEEP_ALIVE: keep_alive(u, u->object->name, escape_new_mark(e)); return eliminate(e, u->node, NULL);
    case IR_MONITOR_ENTER: return change_lock_depth(u, 1);
    case IR_MONITOR_EXIT: return change_lock_depth(u, -1);
    default: return false;
    }
}

static void offer_state(Place *place, Node *state)
{
    place->resume_state = state;
    place->resume_block = place->position->block;
}

/* Its state stays behind for the next round. */
static void visit_allocation(Escape *e, Place *place, Candidate *object)
{
    Node *node = object->name;
    offer_state(place, state_here(e, place, node));
    place_emit(e, place, (Node){.op = IR_RESUME_POINT, .state = place->resume_state}, 0, NULL);
    Snapshot *snapshot = snapshot_new(e, object->layout, NULL);
    if (node->op == IR_BOX)
        snapshot->values[FIRST_FIELD_SLOT] = escape_value(e, node->inputs[0]);
    object->is_tracked = true;
    object->account = (Account){.allocated = node->block->frequency, .allocation_count = 1};
    place_set(e, place, object, snapshot);
    eliminate(e, node, NULL);
}

/* Leaving a method with a lock held is for the runtime to notice. */
static void give_up_locked(Escape *e, const Place *place)
{
    VEC_EACH(entry, place->entries)
        if (entry->snapshot->lock_depth)
            escape_give_up(e, entry->object);
}

/* A guard's state is no place to resume from: it may hold only if the guard fails. */
static void visit_remaining(Escape *e, Place *place, Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        Node *real = escape_real_value(e, place, node->inputs[i]);
        if (e->is_rewriting)
            node->inputs[i] = real;
    }
    if (node->state)
        node->state = state_here(e, place, node);
    if (node->op == IR_RESUME_POINT || node->op == IR_POLL || node->op == IR_BOX || node_is_allocation(node))
        offer_state(place, node->state);
    note_effects(e, place, node);
    if (node->op == IR_RETURN || node->op == IR_THROW)
        give_up_locked(e, place);
}

/* Returns whether the node goes away. */
static bool visit_if_needless(Escape *e, Place *place, Node *node)
{
    if (node->op == IR_RESUME_POINT)
        return place->resume_state && place->resume_block == node->block && eliminate(e, node, NULL);
    if (node->op == IR_COMPARE) {
        Node *result = escape_compare(e, place, node);
        return result && eliminate(e, node, result);
    }
    Candidate *object = node->input_count ? escape_object(e, node->inputs[0]) : NULL;
    const Snapshot *snapshot = object ? place_find_virtual(e, place, object->name) : NULL;
    return snapshot && visit_use(&(Use){e, place, node, object, snapshot});
}

void escape_visit(Escape *e, Place *place, Node *node)
{
    place->position = node;
    Candidate *made = e->candidate_of[node->id];
    if (made && !made->is_given_up)
        visit_allocation(e, place, made);
    else if (!visit_if_needless(e, place, node))
        visit_remaining(e, place, node);
}
