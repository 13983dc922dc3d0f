/* Finds the objects that could be virtual, and the slots that they have. */
#include "jit/ir/boxes.h"
#include "jit/passes/objects/escape/escape.h"
#include "vm/link/dispatch.h"
#include "vm/link/known.h"

/* Each element that is not zero is an operand of every exit that has the array. */
enum { MAX_ARRAY_LENGTH = 32 };

static void add_fields(Escape *e, Layout *layout, Class *c)
{
    if (c->super)
        add_fields(e, layout, c->super);
    for (Field *field = c->fields; field < c->fields + c->field_count; field++) {
        if (field->access & ACC_STATIC)
            continue;
        VEC_PUSH(e->scratch, layout->slots, (Slot){field->offset, field->kind, field});
        layout->is_immutable &= graph_can_trust_final(e->graph, field);
    }
}

static void add_elements(Escape *e, Layout *layout)
{
    Kind kind = access_kind_of_elements(layout->klass);
    uint32_t size_bytes = kind_info[kind].size_bytes;
    for (int32_t i = 0; i < layout->length; i++)
        VEC_PUSH(e->scratch, layout->slots, (Slot){array_data_offset(size_bytes) + i * size_bytes, kind, NULL});
}

static Layout *layout_for(Escape *e, Class *klass, int32_t length, Node *cache)
{
    VEC_EACH(layout, e->layouts)
        if ((*layout)->klass == klass && (*layout)->length == length && (*layout)->cache == cache)
            return *layout;
    Layout *layout = ARENA_NEW(e->scratch, Layout, 1);
    *layout = (Layout){.klass = klass, .length = length, .cache = cache, .is_immutable = !class_is_array(klass)};
    VEC_PUSH(e->scratch, layout->slots, (Slot){.kind = KIND_INT}); /* which no frame state has */
    VEC_PUSH(e->scratch, layout->slots, (Slot){VIRTUAL_IS_ABSENT, KIND_INT, NULL});
    VEC_PUSH(e->scratch, layout->slots, (Slot){VIRTUAL_SUBSTITUTE, KIND_REF, NULL});
    if (class_is_array(klass))
        add_elements(e, layout);
    else
        add_fields(e, layout, klass);
    VEC_PUSH(e->scratch, e->layouts, layout);
    return layout;
}

/* NULL unless the node makes an object that may be virtual. */
static Layout *layout_made_by(Escape *e, const Node *node)
{
    switch (node->op) {
    case IR_BOX: return layout_for(e, node->field->owner, 0, node_object(node->inputs[1]) ? node->inputs[1] : NULL);
    case IR_NEW_ARRAY:
        if (node->inputs[0]->op != IR_CONSTANT || (uint64_t)node->inputs[0]->number > MAX_ARRAY_LENGTH)
            return NULL;
        return layout_for(e, node->klass, (int32_t)node->inputs[0]->number, NULL);
    case IR_NEW:
        if (node->klass->flags & (CLASS_FINALIZABLE | CLASS_IS_MIRROR) ||
            class_is_subtype(node->klass, known.Reference))
            return NULL;
        return layout_for(e, node->klass, 0, NULL);
    default: return NULL;
    }
}

static void add_candidate(Escape *e, Node *node, Layout *layout)
{
    Candidate *object = e->candidate_of[node->id] = ARENA_NEW(e->scratch, Candidate, 1);
    *object = (Candidate){.name = node, .layout = layout};
    VEC_PUSH(e->scratch, e->candidates, object);
}

/* Any input's layout will do as a guess, since the phi is given up unless they all have it. */
static void add_phis(Escape *e)
{
    for (uint32_t before = 0; before != e->candidates.count;) {
        before = e->candidates.count;
        FOR_BLOCKS(block, e->graph)
            FOR_PHIS(phi, block)
                for (uint32_t i = 0; i < phi->input_count && !e->candidate_of[phi->id]; i++)
                    if (e->candidate_of[phi->inputs[i]->id])
                        add_candidate(e, phi, e->candidate_of[phi->inputs[i]->id]->layout);
    }
}

void escape_find_candidates(Escape *e)
{
    e->candidate_of = ARENA_NEW(e->scratch, Candidate *, e->node_count);
    FOR_BLOCKS(block, e->graph) {
        FOR_NODES(node, block) {
            Layout *layout = layout_made_by(e, node);
            if (layout && layout->slots.count <= MAX_SLOTS)
                add_candidate(e, node, layout);
        }
    }
    add_phis(e);
}

void escape_give_up(Escape *e, Candidate *object)
{
    if (object->is_given_up)
        return;
    object->is_given_up = e->has_learnt = true;
    e->change_count++;
}

/* A constructor is at work on an object that has escaped, so its finals cannot be read ahead of time. */
void escape_note_final_store(Escape *e, const Field *field)
{
    VEC_EACH(place, e->layouts) {
        Layout *layout = *place;
        if (layout->is_immutable && !layout->cache && class_is_subtype(layout->klass, field->owner)) {
            layout->is_immutable = false;
            e->has_learnt |= layout->has_substitutes;
        }
    }
}
