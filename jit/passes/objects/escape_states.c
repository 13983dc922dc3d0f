/* Frame states that refer to eliminated objects get virtual objects, from which deoptimization rebuilds them. */
#include "jit/passes/objects/escape.h"

#include "vm/heap/object.h"

enum { MAX_VERSIONS_SEARCHED = 8 };

typedef struct {
    const Candidate *candidate;
    const Snapshot *snapshot;
} Captured;

/* A rewritten chain of states. It serves every user at which its objects are as it has them. */
typedef struct Version {
    struct Version *next;
    Node *state;
    VEC(Captured) objects;
} Version;

typedef struct StateInfo {
    enum { UNEXAMINED, PLAIN, HAS_OBJECTS } contents;
    Version *versions;
    const Version *copied_for;
    Node *copy;
} StateInfo;

/* Virtual objects from an earlier run of the pass count too, as they may hold ones of this run. */
static bool has_objects(Escape *e, Node *node)
{
    if (!node || node->op != IR_STATE)
        return node && (node->op == IR_VIRTUAL_OBJECT || node->op == IR_VIRTUAL_FIELD || escape_virtual(e, node));
    StateInfo *info = &e->states[node->id];
    if (info->contents == UNEXAMINED) {
        bool found = has_objects(e, node->state);
        for (uint32_t i = 0; i < node->input_count && !found; i++)
            found = has_objects(e, node->inputs[i]);
        info->contents = found ? HAS_OBJECTS : PLAIN;
    }
    return info->contents == HAS_OBJECTS;
}

static void add_field(Escape *e, Node *object, Kind kind, uint32_t offset, Node *value)
{
    Node *field = node_new(e->graph, IR_VIRTUAL_FIELD, TYPE_VOID, 1, &value);
    field->kind = kind;
    field->number = offset;
    object->inputs[object->input_count++] = field;
}

static Node *rewrite(Escape *e, Version *version, Node *node)
{
    node = escape_value(e, node);
    if (!has_objects(e, node))
        return node;
    StateInfo *info = &e->states[node->id];
    if (info->copied_for == version)
        return info->copy;
    info->copied_for = version;

    const Candidate *c = escape_virtual(e, node);
    if (!c) {
        info->copy = node_clone(e->graph, node);
        for (uint32_t i = 0; i < node->input_count; i++)
            info->copy->inputs[i] = rewrite(e, version, node->inputs[i]);
        info->copy->state = rewrite(e, version, node->state);
        return info->copy;
    }
    const Snapshot *snapshot = e->snapshots[c->index];
    VEC_PUSH(e->sweep_arena, version->objects, (Captured){c, snapshot});
    Node *object = info->copy = node_new(e->graph, IR_VIRTUAL_OBJECT, TYPE_REF, snapshot->count + 1, NULL);
    object->klass = node->klass;
    object->number = snapshot->lock_depth;
    object->input_count = 0;
    if (node->op == IR_NEW_ARRAY)
        add_field(e, object, KIND_INT, offsetof(Array, length), graph_constant(e->graph, TYPE_I32, c->length));
    for (uint32_t i = 0; i < snapshot->count; i++)
        if (!node_is_constant(snapshot->values[i], 0))
            add_field(e, object, c->slots.items[i].kind, c->slots.items[i].offset,
                      rewrite(e, version, snapshot->values[i]));
    return object;
}

static bool is_current(const Escape *e, Version *version)
{
    VEC_EACH(captured, version->objects)
        if (e->snapshots[captured->candidate->index] != captured->snapshot)
            return false;
    return true;
}

Node *escape_rewrite_state(Escape *e, Node *state)
{
    if (!e->states)
        e->states = ARENA_NEW(e->sweep_arena, StateInfo, e->node_count);
    if (!has_objects(e, state))
        return state;
    StateInfo *info = &e->states[state->id];
    Version *version = info->versions;
    for (uint32_t i = 0; version && i < MAX_VERSIONS_SEARCHED; version = version->next, i++)
        if (is_current(e, version))
            return version->state;
    version = ARENA_NEW(e->sweep_arena, Version, 1);
    version->next = info->versions;
    info->versions = version;
    return version->state = rewrite(e, version, state);
}

/* A reachability fence on an object also protects what the object holds. */
void escape_keep_contents_alive(Escape *e, Candidate *candidate, Node *keep_alive)
{
    if (candidate->visited_for == keep_alive)
        return;
    candidate->visited_for = keep_alive;
    const Snapshot *snapshot = e->snapshots[candidate->index];
    for (uint32_t i = 0; i < snapshot->count; i++) {
        Node *value = snapshot->values[i];
        if (escape_virtual(e, value))
            escape_keep_contents_alive(e, escape_virtual(e, value), keep_alive);
        else if (value->type == TYPE_REF && value->op != IR_CONSTANT)
            node_insert_before(keep_alive, node_new(e->graph, IR_KEEP_ALIVE, TYPE_VOID, 1, &value));
    }
}
