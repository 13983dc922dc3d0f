/* Replaces objects and small arrays that do not escape by the values of their fields, and drops their locks. */
#include "jit/passes/objects/escape.h"

#include "vm/flags/flags.h"
#include "vm/heap/object.h"
#include "vm/link/dispatch.h"
#include "vm/link/known.h"

/* Each element of an array is an operand of every exit that has the array. The other limits bound the time. */
enum { MAX_ARRAY_LENGTH = 16, MAX_CANDIDATES = 256, MAX_SWEEPS = 12 };

static bool is_candidate(const Node *node)
{
    if (node->op == IR_NEW_ARRAY)
        return node->inputs[0]->op == IR_CONSTANT && (uint64_t)node->inputs[0]->number <= MAX_ARRAY_LENGTH;
    return node->op == IR_NEW && !(node->klass->flags & (CLASS_FINALIZABLE | CLASS_IS_MIRROR)) &&
           !class_is_subtype(node->klass, known.Reference);
}

static void find_candidates(Escape *e)
{
    FOR_BLOCKS(block, e->graph) {
        FOR_NODES(node, block) {
            if (!is_candidate(node) || e->candidates.count == MAX_CANDIDATES)
                continue;
            Candidate *c = e->candidate_of[node->id] = ARENA_NEW(e->scratch, Candidate, 1);
            c->allocation = node;
            c->block = block;
            c->index = e->candidates.count;
            c->length = node->op == IR_NEW_ARRAY ? (int32_t)node->inputs[0]->number : 0;
            VEC_PUSH(e->scratch, e->candidates, c);
        }
    }
}

void escape_mark(Escape *e, Candidate *candidate)
{
    if (!candidate || candidate->escapes)
        return;
    candidate->escapes = e->has_learnt = true;
    VEC_EACH(held, candidate->held)
        escape_mark(e, *held);
}

Snapshot *snapshot_copy(const Escape *e, const Candidate *candidate, const Snapshot *from)
{
    Snapshot *copy = arena_alloc(e->sweep_arena, sizeof(Snapshot) + candidate->slots.count * sizeof(Node *));
    copy->lock_depth = from->lock_depth;
    copy->count = candidate->slots.count;
    for (uint32_t i = 0; i < copy->count; i++)
        copy->values[i] = snapshot_value(e, candidate, from, i);
    return copy;
}

static Snapshot *change_snapshot(Escape *e, const Candidate *c)
{
    Snapshot *snapshot = snapshot_copy(e, c, e->snapshots[c->index]);
    e->snapshots[c->index] = snapshot;
    return snapshot;
}

/* Fails for an index that is not constant, and for a place that the object lacks, as in code that is never reached. */
static bool find_slot(Escape *e, Candidate *c, const Node *access, uint32_t *index)
{
    Class *klass = c->allocation->klass;
    Slot slot = {0};
    if (op_info[access->op].attributes & HAS_FIELD) {
        if (access->field->access & ACC_STATIC || !class_is_subtype(klass, access->field->owner))
            return false;
        slot = (Slot){.offset = access->field->offset, .kind = access->field->kind};
    } else {
        const Node *element = escape_value(e, access->inputs[1]);
        if (element->op != IR_CONSTANT || element->number < 0 || element->number >= c->length ||
            access_kind_of_elements(klass) != access->kind)
            return false;
        uint32_t size_bytes = kind_info[access->kind].size_bytes;
        slot = (Slot){.offset = array_data_offset(size_bytes) + element->number * size_bytes, .kind = access->kind};
    }
    for (*index = 0; *index < c->slots.count; ++*index)
        if (c->slots.items[*index].offset == slot.offset)
            return true;
    VEC_PUSH(e->scratch, c->slots, slot);
    return true;
}

/* `value` is NULL if it has none. */
static bool eliminate(Escape *e, Node *node, Node *value)
{
    e->values[node->id] = value;
    if (e->is_rewriting && value)
        node_replace(node, value);
    else if (e->is_rewriting)
        node_remove(node);
    return true;
}

static bool visit_access(Escape *e, Candidate *c, Node *node)
{
    uint32_t slot;
    if (!find_slot(e, c, node, &slot))
        return false;
    if (!node_has(node, OP_WRITES))
        return eliminate(e, node, snapshot_value(e, c, e->snapshots[c->index], slot));
    Node *value = escape_value(e, node->inputs[node->input_count - 1]);
    if (escape_virtual(e, value))
        VEC_PUSH(e->sweep_arena, c->held, escape_virtual(e, value));
    change_snapshot(e, c)->values[slot] =
        value_as_stored(e->graph, e->is_rewriting ? node : NULL, value, c->slots.items[slot].kind);
    return eliminate(e, node, NULL);
}

/* Returns whether the node, whose first input is virtual, can do without the object. */
static bool visit_use(Escape *e, Candidate *c, Node *node)
{
    switch (node->op) {
    case IR_LOAD_FIELD:
    case IR_STORE_FIELD:
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT: return visit_access(e, c, node);
    case IR_CLASS_OF: return eliminate(e, node, graph_class(e->graph, c->allocation->klass));
    case IR_LENGTH: return eliminate(e, node, graph_constant(e->graph, TYPE_I32, c->length));
    case IR_PUBLISH: return eliminate(e, node, NULL);
    case IR_KEEP_ALIVE:
        if (e->is_rewriting)
            escape_keep_contents_alive(e, c, node);
        return eliminate(e, node, NULL);
    case IR_MONITOR_ENTER: change_snapshot(e, c)->lock_depth++; return eliminate(e, node, NULL);
    case IR_MONITOR_EXIT: return change_snapshot(e, c)->lock_depth-- > 0 && eliminate(e, node, NULL);
    default: return false;
    }
}

static void visit(Escape *e, Node *node)
{
    static const Snapshot fresh;
    Candidate *allocated = e->candidate_of[node->id];
    Candidate *first = node->input_count ? escape_virtual(e, node->inputs[0]) : NULL;
    if (allocated && !allocated->escapes) {
        e->snapshots[allocated->index] = &fresh;
        eliminate(e, node, NULL);
    } else if (node->op == IR_COMPARE && (first || escape_virtual(e, node->inputs[1]))) {
        bool are_same = first == escape_virtual(e, node->inputs[1]);
        eliminate(e, node, graph_constant(e->graph, TYPE_I32, are_same == (node->condition == CONDITION_EQ)));
    } else if (!first || !visit_use(e, first, node)) {
        for (uint32_t i = 0; i < node->input_count; i++)
            escape_mark(e, escape_virtual(e, node->inputs[i]));
        if (node->state && e->is_rewriting)
            node->state = escape_rewrite_state(e, node->state);
    }
}

/* Leaving a method with a lock held is for the runtime to notice. */
static void escape_locked(Escape *e)
{
    VEC_EACH(c, e->candidates)
        if (e->snapshots[(*c)->index] && e->snapshots[(*c)->index]->lock_depth)
            escape_mark(e, *c);
}

static void sweep(Escape *e)
{
    SCOPED_ARENA(arena);
    e->sweep_arena = &arena;
    e->values = ARENA_NEW(&arena, Node *, e->node_count);
    e->has_learnt = false;
    VEC_EACH(c, e->candidates)
        (*c)->held.count = (*c)->held.capacity = 0;

    const Snapshot ***at_end = ARENA_NEW(&arena, const Snapshot **, e->graph->blocks.count);
    MergedObject *merged = NULL;
    FOR_BLOCKS(block, e->graph) {
        e->snapshots = at_end[block->id] = ARENA_NEW(&arena, const Snapshot *, e->candidates.count);
        escape_merge(e, block, at_end, &merged);
        FOR_NODES(node, block)
            if (node->op != IR_PHI)
                visit(e, node);
        if (block->last->op == IR_RETURN || block->last->op == IR_THROW)
            escape_locked(e);
    }
    escape_finish_merges(e, at_end, merged);
    e->sweep_arena = NULL;
}

/* Later sweeps carry only these. */
static void keep_virtual_candidates(Escape *e)
{
    uint32_t kept = 0;
    VEC_EACH(c, e->candidates) {
        (*c)->index = kept;
        if (!(*c)->escapes)
            e->candidates.items[kept++] = *c;
    }
    e->candidates.count = kept;
}

void escape_run(Graph *graph)
{
    if (!flags.DoEscapeAnalysis)
        return;
    SCOPED_ARENA(scratch);
    Escape e = {.graph = graph, .scratch = &scratch, .node_count = graph->node_count};
    e.candidate_of = ARENA_NEW(&scratch, Candidate *, e.node_count);
    find_candidates(&e);
    for (uint32_t i = 0; i < MAX_SWEEPS && e.candidates.count; i++) {
        sweep(&e);
        keep_virtual_candidates(&e);
        if (!e.has_learnt) {
            e.is_rewriting = true;
            sweep(&e);
            CHECK(!e.has_learnt);
            graph_apply_replacements(graph);
            return;
        }
    }
}
