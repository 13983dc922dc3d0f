/* Replaces phis that have only one value, or that repeat another phi of their block. */
#include "jit/passes/pass_list.h"

/* A sweep finishes one level of nested loops. Both limits only bound the time. */
enum { MAX_SWEEPS = 16, MAX_PHIS_COMPARED = 32 };

Node *phi_only_value(const Node *phi)
{
    Node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_resolved(phi->inputs[i]);
        if (input == phi || input == only)
            continue;
        if (only)
            return NULL;
        only = input;
    }
    return only;
}

static bool have_same_inputs(const Node *a, const Node *b)
{
    for (uint32_t i = 0; i < a->input_count; i++) {
        const Node *x = node_resolved(a->inputs[i]), *y = node_resolved(b->inputs[i]);
        if (x != y && !(x == a && y == b))
            return false;
    }
    return true;
}

static Node *earlier_twin(const Node *phi)
{
    Node *other = phi->previous;
    for (uint32_t i = 0; other && i < MAX_PHIS_COMPARED; other = other->previous, i++)
        if (have_same_inputs(phi, other))
            return other;
    return NULL;
}

void phis_run(Graph *graph)
{
    bool changed = true;
    for (uint32_t sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        FOR_BLOCKS(block, graph) {
            FOR_PHIS(phi, block) {
                Node *value = phi_only_value(phi);
                value = value ? value : earlier_twin(phi);
                if (value)
                    node_replace(phi, value);
                changed |= value != NULL;
            }
        }
    }
    graph_apply_replacements(graph);
}
