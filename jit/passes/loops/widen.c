/* Gives the indices that are recurrences 64 bits. An int may wrap, so GCC cannot tell that its addresses are affine.
 *
 * An index matters only where it is in range, and the wide one equals it modulo 2^32. So the two are equal if the wide
 * one lies in [-2^31, 2^32). It starts in [-2^30, 3 * 2^30), and either cannot move by 2^30 before the loop ends, or
 * was in range one iteration ago. */
#include "jit/passes/loops/strip.h"

enum { MARGIN = 1 << 30, MAX_STRIDE = MARGIN / 2 / MAX_UNPOLLED_TRIPS };

static Node *emit_before(Graph *graph, Node *position, IrOp op, Node *a, Node *b)
{
    Node *node = node_new(graph, op, TYPE_I64, 2, (Node *[]){a, b});
    node_insert_before(position, node);
    return node;
}

Node *wide_phi(Preheader *p, Node *first, Node *stride)
{
    const Loop *loop = &p->loop;
    FOR_PHIS(phi, loop->header) {
        if (phi->type != TYPE_I64 || node_resolved(*loop_entry_input(loop, phi)) != first || !is_recurrence(loop, phi))
            continue;
        if (recurrence_of(p, phi).stride == stride)
            return phi;
    }
    Node *phi = node_new(p->graph, IR_PHI, TYPE_I64, loop->header->predecessors.count, NULL);
    node_prepend(loop->header, phi);
    Node *next = emit_before(p->graph, loop->latch->last, IR_ADD, phi, stride);
    for (uint32_t i = 0; i < phi->input_count; i++)
        phi->inputs[i] = loop->header->predecessors.items[i] == loop->entry ? first : next;
    return phi;
}

static Node *wide_start(Preheader *p, Node *first)
{
    if (simplify_range(p->s, p->loop.entry, first).min >= -MARGIN)
        return preheader_convert(p, TYPE_I64, first);
    Node *raised = preheader_convert(p, TYPE_I64, preheader_add(p, first, MARGIN));
    return preheader_add(p, preheader_emit(p, IR_AND, raised, graph_constant(p->graph, TYPE_I64, UINT32_MAX)), -MARGIN);
}

static void widen_index(Preheader *p, Node *access)
{
    int64_t offset;
    Node *base = without_offset(access->inputs[1], &offset);
    if (!is_recurrence(&p->loop, base))
        return;
    Recurrence r = recurrence_of(p, base);
    bool stays_near = r.stride->op == IR_CONSTANT && r.stride->number >= -MAX_STRIDE && r.stride->number <= MAX_STRIDE;
    if (!stays_near && !loop_always_runs(&p->loop, access->block))
        return;
    Node *first = wide_start(p, r.first), *wide = wide_phi(p, first, preheader_convert(p, TYPE_I64, r.stride));
    access->inputs[1] =
        offset ? emit_before(p->graph, access, IR_ADD, wide, graph_constant(p->graph, TYPE_I64, offset)) : wide;
}

void widen_indices(Preheader *p)
{
    VEC_EACH(block, p->loop.members)
        FOR_NODES(node, *block)
            if (node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT)
                widen_index(p, node);
}
