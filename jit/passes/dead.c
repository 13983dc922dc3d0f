/* Removes every node that no effect depends on, frame states counting as uses. */
#include "jit/passes/pass_list.h"

enum { MAX_HARMLESS_LENGTH = 1 << 16 };

/* A program may ask for an array just to learn whether it can have it. */
static bool may_exhaust_heap(const Node *node)
{
    const Node *length = node->op == IR_NEW_ARRAY ? node->inputs[0] : NULL;
    return length && (length->op != IR_CONSTANT || length->number > MAX_HARMLESS_LENGTH);
}

typedef enum __attribute__((packed)) { UNSEEN, PASSED_OVER, LIVE } Mark;

typedef struct {
    Arena *scratch;
    Mark *marks;      /* by node id */
    VEC(Node *) work; /* live nodes that the sweep will not come to, and whose inputs are not marked yet */
} Sweep;

static inline void mark(Sweep *s, Node *node)
{
    if (!node || s->marks[node->id] == LIVE)
        return;
    if (s->marks[node->id] == PASSED_OVER || !node->block)
        VEC_PUSH(s->scratch, s->work, node);
    s->marks[node->id] = LIVE;
}

static void mark_inputs(Sweep *s, const Node *node)
{
    for (; node; node = s->work.count ? VEC_POP(s->work) : NULL) {
        for (uint32_t i = 0; i < node->input_count; i++)
            mark(s, node->inputs[i]);
        mark(s, node->state);
    }
}

/* One sweep backwards meets a node after all its uses, but for those by the phis of loops. */
void dead_run(Graph *graph)
{
    SCOPED_ARENA(scratch);
    Sweep s = {&scratch, ARENA_NEW(&scratch, Mark, graph->node_count), {0}};
    VEC(Node *) passed_over = {0};
    for (uint32_t id = graph->blocks.count; id-- > 0;) {
        for (Node *node = graph->blocks.items[id]->last; node; node = node->previous) {
            Mark *own = &s.marks[node->id];
            if (*own == LIVE || node_has(node, OP_EFFECT) || node_clobbers(node) || may_exhaust_heap(node)) {
                *own = LIVE;
                mark_inputs(&s, node);
            } else {
                *own = PASSED_OVER;
                VEC_PUSH(&scratch, passed_over, node);
            }
        }
    }
    VEC_EACH(node, passed_over)
        if (s.marks[(*node)->id] != LIVE)
            node_remove(*node);
}
