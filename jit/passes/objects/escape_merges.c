/* Virtual objects where control flow meets: a field that differs gets a phi. An object that is an input of a phi
 * escapes. */
#include "jit/passes/objects/escape.h"

#include <string.h>

struct MergedObject {
    MergedObject *next;
    Block *block;
    Candidate *candidate;
    const Snapshot *snapshot; /* at the start of the block */
    Node **phis;              /* by slot; NULL if there are none */
};

static bool needs_phi(const Escape *e, Block *block, const Snapshot **const *at_end, const Candidate *c, uint32_t slot)
{
    const Node *value = snapshot_value(e, c, e->snapshots[c->index], slot);
    VEC_EACH(predecessor, block->predecessors) {
        bool is_back_edge = (*predecessor)->id >= block->id;
        if (is_back_edge ? c->slots.items[slot].changes_in_loop
                         : snapshot_value(e, c, at_end[(*predecessor)->id][c->index], slot) != value)
            return true;
    }
    return false;
}

static bool is_same_in_all(Block *block, const Snapshot **const *at_end, const Candidate *c, const Snapshot *snapshot)
{
    VEC_EACH(predecessor, block->predecessors)
        if ((*predecessor)->id >= block->id || at_end[(*predecessor)->id][c->index] != snapshot)
            return false;
    return true;
}

/* The snapshot is that of one predecessor so far. Phis get their inputs when all blocks have been swept. */
static void merge_object(Escape *e, const Snapshot **const *at_end, MergedObject *merged)
{
    const Candidate *c = merged->candidate;
    Snapshot *changed = NULL;
    for (uint32_t slot = 0; slot < c->slots.count; slot++) {
        if (!needs_phi(e, merged->block, at_end, c, slot))
            continue;
        if (!changed) {
            changed = snapshot_copy(e, c, e->snapshots[c->index]);
            merged->phis = ARENA_NEW(e->sweep_arena, Node *, c->slots.count);
        }
        IrType type = ir_type_of(c->slots.items[slot].kind);
        Node *phi = node_new(e->graph, IR_PHI, type, merged->block->predecessors.count, NULL);
        changed->values[slot] = merged->phis[slot] = phi;
    }
    if (changed)
        e->snapshots[c->index] = changed;
    merged->snapshot = e->snapshots[c->index];
}

void escape_merge(Escape *e, Block *block, const Snapshot **const *at_end, MergedObject **merged)
{
    VEC_EACH(predecessor, block->predecessors) {
        if ((*predecessor)->id < block->id) {
            memcpy(e->snapshots, at_end[(*predecessor)->id], e->candidates.count * sizeof(Snapshot *));
            break;
        }
    }
    for (uint32_t i = 0; block->predecessors.count > 1 && i < e->candidates.count; i++) {
        Candidate *c = e->candidates.items[i];
        if (!e->snapshots[i] || c->escapes || !block_dominates(c->block, block->dominator)) {
            e->snapshots[i] = NULL;
        } else if (!is_same_in_all(block, at_end, c, e->snapshots[i])) {
            *merged = arena_copy(e->sweep_arena, &(MergedObject){.next = *merged, .block = block, .candidate = c},
                                 sizeof(MergedObject));
            merge_object(e, at_end, *merged);
        }
    }
}

static void finish_edge(Escape *e, const MergedObject *merged, uint32_t edge, const Snapshot *incoming)
{
    Candidate *c = merged->candidate;
    if (incoming->lock_depth != merged->snapshot->lock_depth)
        escape_mark(e, c);
    for (uint32_t slot = 0; slot < c->slots.count; slot++) {
        Node *value = snapshot_value(e, c, incoming, slot);
        Node *phi = merged->phis && slot < merged->snapshot->count ? merged->phis[slot] : NULL;
        if (phi) {
            phi->inputs[edge] = value;
            escape_mark(e, escape_virtual(e, value));
            if (e->is_rewriting && edge == 0)
                node_prepend(merged->block, phi);
        } else if (value != snapshot_value(e, c, merged->snapshot, slot)) {
            c->slots.items[slot].changes_in_loop = e->has_learnt = true;
        }
    }
}

void escape_finish_merges(Escape *e, const Snapshot **const *at_end, const MergedObject *merged)
{
    FOR_BLOCKS(block, e->graph)
        FOR_PHIS(phi, block)
            for (uint32_t i = 0; i < phi->input_count; i++)
                escape_mark(e, escape_virtual(e, phi->inputs[i]));
    for (; merged; merged = merged->next)
        for (uint32_t i = 0; i < merged->block->predecessors.count && !merged->candidate->escapes; i++)
            finish_edge(e, merged, i, at_end[merged->block->predecessors.items[i]->id][merged->candidate->index]);
}
