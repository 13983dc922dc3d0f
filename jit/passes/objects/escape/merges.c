/* Objects where control flow meets. One that is virtual on every edge stays so, with a phi for each field that differs.
 * A phi of different objects of one layout becomes a virtual object itself, if nothing else leads to those objects. */
#include "jit/passes/objects/escape/escape.h"

/* An object that goes on after the merge. */
typedef struct {
    Candidate *object;
    bool is_phi;              /* of this block, so that it is another object on each edge */
    const Snapshot **sources; /* by edge; NULL on a back edge */
    const Snapshot *merged;
    uint64_t phi_slots; /* those of `merged` that hold a new phi */
    bool has_real_phi;
    uint64_t linked_slots; /* those that hold a virtual phi of this block instead; see phi_in_slot */
} Carried;

typedef struct Merge {
    Escape *e;
    Block *block;
    uint32_t edge_count, first_edge; /* the first that is no back edge */
    bool is_loop_header;
    VEC(Node *) real_phis;
    VEC(Carried) carried;
} Merge;

static bool is_forward(const Merge *m, uint32_t edge)
{
    return m->block->predecessors.items[edge]->id < m->block->id;
}

#define FOR_FORWARD_EDGES(edge, m)                          \
    for (uint32_t edge = 0; edge < (m)->edge_count; edge++) \
        if (is_forward(m, edge))

static Place *edge_place(const Merge *m, uint32_t edge)
{
    return &m->e->at_end[m->block->predecessors.items[edge]->id];
}

static LoopNote *find_note(const Merge *m, Candidate *object)
{
    VEC_EACH(note, object->loops)
        if (note->header == m->block)
            return note;
    return NULL;
}

static void learn_of_loop(const Merge *m, Candidate *object, uint64_t changing_slots, bool is_real)
{
    if (!find_note(m, object))
        VEC_PUSH(m->e->scratch, object->loops, (LoopNote){.header = m->block});
    LoopNote *note = find_note(m, object);
    note->changing_slots |= changing_slots;
    note->is_real |= is_real;
    m->e->has_learnt = true;
}

/* What the object is on this edge. NULL if a phi cannot be virtual, or if nothing leads to the object there. */
static const Snapshot *source_of(const Merge *m, const Carried *c, uint32_t edge)
{
    Place *place = edge_place(m, edge);
    if (!c->is_phi)
        return place_find(place, c->object);
    Node *input = c->object->name->inputs[edge];
    const Snapshot *snapshot = place_find_virtual(m->e, place, input);
    if (snapshot && escape_object(m->e, input)->layout == c->object->layout)
        return snapshot;
    return escape_substitute_input(m->e, place, c->object, escape_real_value(m->e, place, input));
}

static bool is_carried(const Merge *m, const Candidate *object)
{
    VEC_EACH(c, m->carried)
        if (c->object == object && !c->is_phi)
            return true;
    return false;
}

static bool carry(Merge *m, Candidate *object, bool is_phi)
{
    Carried c = {object, is_phi, .sources = ARENA_NEW(m->e->sweep_arena, const Snapshot *, m->edge_count)};
    FOR_FORWARD_EDGES(edge, m) {
        if (!(c.sources[edge] = source_of(m, &c, edge)))
            return false;
    }
    VEC_PUSH(m->e->sweep_arena, m->carried, c);
    return true;
}

static void carry_value(Merge *m, Node *value)
{
    Candidate *object = escape_object(m->e, value);
    if (object && !is_carried(m, object))
        carry(m, object, false);
}

static bool has_one_object(const Merge *m, const Node *phi)
{
    const Candidate *object = m->is_loop_header ? NULL : escape_object(m->e, phi->inputs[0]);
    for (uint32_t edge = 1; object && edge < m->edge_count; edge++)
        if (escape_object(m->e, phi->inputs[edge]) != object)
            return false;
    return object != NULL;
}

static void plan_phi(Merge *m, Node *phi)
{
    Escape *e = m->e;
    Candidate *object = e->candidate_of[phi->id];
    if (has_one_object(m, phi)) {
        e->values[phi->id] = escape_value(e, phi->inputs[0]);
        carry_value(m, phi);
    } else if (!object || object->is_given_up || !carry(m, object, true)) {
        VEC_PUSH(e->sweep_arena, m->real_phis, phi);
        FOR_FORWARD_EDGES(edge, m) {
            escape_real_value(e, edge_place(m, edge), phi->inputs[edge]);
        }
    }
}

/* An object that has escaped only on rare edges goes on as one that is absent there. */
static void substitute_rare_escapes(const Merge *m, Carried *c)
{
    const Snapshot *kept = NULL;
    float balance = 0;
    FOR_FORWARD_EDGES(edge, m) {
        float frequency = m->block->predecessors.items[edge]->frequency;
        balance += c->sources[edge]->real ? -frequency : frequency;
        kept = c->sources[edge]->real ? kept : c->sources[edge];
    }
    FOR_FORWARD_EDGES(edge, m) {
        if (balance > 0 && c->sources[edge]->real && !c->object->shuns_opaque)
            c->sources[edge] = escape_substitute_escaped(m->e, m->block, edge_place(m, edge), c->object, kept);
    }
}

/* The virtual phi that has, on every edge, what the slot has there; or NULL. */
static Node *phi_in_slot(const Merge *m, const Carried *holder, uint32_t slot)
{
    for (uint32_t i = 0; !m->is_loop_header && i < m->carried.count; i++) {
        Node *phi = m->carried.items[i].object->name;
        bool matches = m->carried.items[i].is_phi;
        for (uint32_t edge = 0; matches && edge < m->edge_count; edge++)
            matches = escape_value(m->e, phi->inputs[edge]) == holder->sources[edge]->values[slot];
        if (matches)
            return phi;
    }
    return NULL;
}

/* Decides which slots need phis. An object in such a slot is materialised; the next round may find that it need not. */
static void plan_slots(Merge *m, uint32_t index)
{
    Carried *c = &m->carried.items[index];
    const LoopNote *note = find_note(m, c->object);
    bool is_real = note && note->is_real;
    if (!is_real)
        substitute_rare_escapes(m, c);
    const Snapshot *first = c->sources[m->first_edge];
    FOR_FORWARD_EDGES(edge, m) {
        is_real |= c->sources[edge]->real != NULL;
    }
    if (is_real) {
        c->has_real_phi = note && note->is_real;
        FOR_FORWARD_EDGES(edge, m) {
            c->has_real_phi |= escape_real_value(m->e, edge_place(m, edge), c->object->name) != first->real;
        }
        return;
    }
    uint32_t slot_count = c->object->layout->slots.count;
    c->phi_slots = note ? note->changing_slots : 0;
    FOR_FORWARD_EDGES(edge, m) {
        if (c->sources[edge]->lock_depth != first->lock_depth)
            escape_give_up(m->e, c->object);
        for (uint32_t slot = 0; c->sources[edge] != first && slot < slot_count; slot++)
            c->phi_slots |= (uint64_t)(c->sources[edge]->values[slot] != first->values[slot]) << slot;
    }
    for (uint32_t slot = FIRST_FIELD_SLOT; slot < slot_count; slot++)
        c->linked_slots |= (uint64_t)(c->phi_slots >> slot & 1 && phi_in_slot(m, c, slot)) << slot;
    c->phi_slots &= ~c->linked_slots;
    Carried planned = *c; /* carrying more may move it */
    for (uint32_t slot = FIRST_FIELD_SLOT; slot < slot_count; slot++) {
        if (planned.linked_slots >> slot & 1)
            continue;
        if (!(planned.phi_slots >> slot & 1)) {
            carry_value(m, first->values[slot]);
            continue;
        }
        FOR_FORWARD_EDGES(edge, m) {
            escape_real_value(m->e, edge_place(m, edge), planned.sources[edge]->values[slot]);
        }
    }
}

/* Each virtual object must go on under one name at most, or identity would be lost; and a locked one under one. */
static void check_names(const Merge *m, uint32_t edge)
{
    Escape *e = m->e;
    uint32_t mark = escape_new_mark(e);
    VEC_EACH(c, m->carried)
        if (!c->is_phi)
            c->object->mark = mark;
    VEC_EACH(c, m->carried) {
        Node *input = c->is_phi ? c->object->name->inputs[edge] : NULL;
        if (!place_find_virtual(e, edge_place(m, edge), input))
            continue;
        if (escape_object(e, input)->mark == mark) {
            escape_real_value(e, edge_place(m, edge), input);
            return; /* the caller tries again */
        }
        escape_object(e, input)->mark = mark;
    }
    VEC_EACH(entry, edge_place(m, edge)->entries)
        if (entry->snapshot->lock_depth && entry->object->mark != mark)
            escape_give_up(e, entry->object);
}

/* It holds only if it materialises and gives up nothing. */
static void plan(Merge *m)
{
    Escape *e = m->e;
    uint32_t before = e->change_count;
    m->carried.count = m->real_phis.count = 0;
    FOR_PHIS(phi, m->block)
        if (phi->type == TYPE_REF)
            plan_phi(m, phi);
    const BitWord *live = e->live_in[m->block->id];
    for (uint32_t i = 0; edge_place(m, m->first_edge)->entries.count && i < bitset_words(e->references.count); i++)
        for (BitWord bits = live[i]; bits; bits &= bits - 1)
            carry_value(m, e->references.items[i * 32 + __builtin_ctz(bits)]);
    for (uint32_t i = 0; i < m->carried.count; i++)
        plan_slots(m, i);
    FOR_FORWARD_EDGES(edge, m) {
        if (before == e->change_count)
            check_names(m, edge);
    }
}

static Node *new_phi(const Merge *m, IrType type)
{
    Node *phi = node_new(m->e->graph, IR_PHI, type, m->edge_count, NULL);
    if (m->e->is_rewriting)
        node_prepend(m->block, phi);
    return phi;
}

static const Snapshot *merged_snapshot(const Merge *m, const Carried *c)
{
    const Layout *layout = c->object->layout;
    const Snapshot *first = c->sources[m->first_edge];
    if (c->has_real_phi)
        return arena_copy(m->e->sweep_arena, &(Snapshot){.real = new_phi(m, TYPE_REF)}, sizeof(Snapshot));
    if (!c->phi_slots && !c->linked_slots)
        return first;
    Snapshot *merged = snapshot_new(m->e, layout, first);
    for (uint32_t slot = layout->slots.count; slot-- > 0;)
        if (c->phi_slots >> slot & 1)
            merged->values[slot] = new_phi(m, ir_type_of(layout->slots.items[slot].kind));
        else if (c->linked_slots >> slot & 1)
            merged->values[slot] = phi_in_slot(m, c, slot);
    return merged;
}

/* Gives the phis their inputs from this edge. On a back edge, that may still materialise objects. */
static void connect_edge(const Merge *m, uint32_t edge)
{
    Escape *e = m->e;
    Place *place = edge_place(m, edge);
    VEC_EACH(phi, m->real_phis) {
        Node *real = escape_real_value(e, place, (*phi)->inputs[edge]);
        if (e->is_rewriting)
            (*phi)->inputs[edge] = real;
    }
    VEC_EACH(c, m->carried) {
        const Snapshot *source = c->sources[edge];
        if (source && c->has_real_phi)
            c->merged->real->inputs[edge] = escape_real_value(e, place, c->object->name);
        for (uint64_t slots = source && !source->real ? c->phi_slots : 0; slots; slots &= slots - 1) {
            uint32_t slot = __builtin_ctzll(slots);
            e->may_gain_from_round |= escape_object(e, source->values[slot]) != NULL;
            c->merged->values[slot]->inputs[edge] = escape_real_value(e, place, source->values[slot]);
        }
        if (c->is_phi && place_find_virtual(e, place, c->object->name->inputs[edge]))
            escape_share_account(c->object, escape_object(e, c->object->name->inputs[edge]));
    }
}

/* The dominator's state can be resumed if no path has written anything since. */
static void inherit_resume_state(const Merge *m, Place *place)
{
    const Place *above = &m->e->at_end[m->block->dominator->id];
    place->resume_state = above->resume_state;
    place->resume_block = above->resume_block;
    place->last_write = above->last_write;
    for (uint32_t edge = 0; edge < m->edge_count; edge++)
        if (!is_forward(m, edge) || edge_place(m, edge)->last_write != above->last_write)
            place_note_write(place, m->block);
}

void escape_enter_block(Escape *e, Block *block, Place *place)
{
    if (block->id == 0)
        return;
    Merge *m = ARENA_NEW(e->sweep_arena, Merge, 1);
    *m = (Merge){e, block, block->predecessors.count, .is_loop_header = block_is_loop_header(block)};
    while (!is_forward(m, m->first_edge))
        m->first_edge++;
    for (uint32_t before = e->change_count - 1; before != e->change_count;) {
        before = e->change_count;
        plan(m);
    }
    FOR_PHIS(phi, block)
        if (e->is_rewriting && e->values[phi->id])
            node_remove(phi);
    place->version = edge_place(m, m->first_edge)->version;
    VEC_EACH(c, m->carried) {
        c->merged = merged_snapshot(m, c);
        if (c->merged != c->sources[m->first_edge])
            place->version = escape_new_mark(e);
        VEC_PUSH(e->sweep_arena, place->entries, (Entry){c->object, c->merged});
        if (c->is_phi)
            c->object->is_tracked = c->object->account.has_phi = true;
        if (c->is_phi && e->is_rewriting)
            node_remove(c->object->name);
    }
    FOR_FORWARD_EDGES(edge, m) {
        connect_edge(m, edge);
    }
    inherit_resume_state(m, place);
    if (m->is_loop_header)
        VEC_PUSH(e->scratch, e->loop_headers, m);
}

/* Compares what comes round the loop with what its header assumed. */
static void check_assumptions(const Merge *m, const Carried *c, const Snapshot *source)
{
    const Snapshot *merged = c->merged;
    if (!source) {
        if (c->is_phi)
            escape_give_up(m->e, c->object);
    } else if (merged->real || source->real) {
        if (!c->has_real_phi && merged->real != source->real)
            learn_of_loop(m, c->object, 0, true);
    } else if (source->lock_depth != merged->lock_depth) {
        escape_give_up(m->e, c->object);
    } else {
        for (uint32_t slot = 0; slot < c->object->layout->slots.count; slot++)
            if (!(c->phi_slots >> slot & 1) && source->values[slot] != merged->values[slot])
                learn_of_loop(m, c->object, UINT64_C(1) << slot, false);
    }
}

static void finish_back_edge(Merge *m, uint32_t edge)
{
    for (uint32_t before = m->e->change_count - 1; before != m->e->change_count;) {
        before = m->e->change_count;
        VEC_EACH(c, m->carried)
            c->sources[edge] = source_of(m, c, edge);
        connect_edge(m, edge);
        if (before == m->e->change_count)
            check_names(m, edge);
    }
    VEC_EACH(c, m->carried)
        check_assumptions(m, c, c->sources[edge]);
}

void escape_finish_loops(Escape *e)
{
    VEC_EACH(m, e->loop_headers)
        for (uint32_t edge = 0; edge < (*m)->edge_count; edge++)
            if (!is_forward(*m, edge))
                finish_back_edge(*m, edge);
}
