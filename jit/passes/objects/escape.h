/* What the files of the escape pass share.
 *
 * A sweep runs through the graph as though no candidate escaped, carrying each one's fields along in snapshots. Where
 * that proves wrong it notes so, and another sweep follows. After a sweep that learns nothing, a last one rewrites the
 * graph. An object is virtual everywhere or nowhere; to make it virtual on some paths only, escape_mark would allocate
 * it from its snapshot on the spot, and a merge would do the same in the predecessors. */
#ifndef KILN_ESCAPE_H
#define KILN_ESCAPE_H
#include "jit/passes/pass_list.h"

/* A field or element that is loaded or stored somewhere. */
typedef struct {
    uint32_t offset;
    Kind kind;
    bool changes_in_loop;
} Slot;

typedef struct Candidate {
    Node *allocation;
    Block *block; /* that it is or was in */
    uint32_t index;
    int32_t length; /* of an array */
    bool escapes;
    VEC(Slot) slots;
    VEC(struct Candidate *) held; /* stored in it during this sweep */
    const Node *visited_for;      /* see escape_keep_contents_alive */
} Candidate;

/* One object at one place. Never changed once made, so equal pointers mean equal contents. */
typedef struct {
    uint32_t lock_depth, count;
    Node *values[]; /* by slot; those past `count` are zero */
} Snapshot;

typedef struct {
    Graph *graph;
    Arena *scratch;
    VEC(Candidate *) candidates;
    uint32_t node_count;      /* before the pass; the arrays by node id have this size */
    Candidate **candidate_of; /* by node id */
    bool has_learnt, is_rewriting;

    /* For one sweep. */
    Arena *sweep_arena;
    Node **values;              /* by node id: what a node that goes away stands for */
    const Snapshot **snapshots; /* by candidate, at the current node; NULL where it does not exist */
    struct StateInfo *states;   /* by node id, while rewriting */
} Escape;

static inline Node *escape_value(const Escape *e, Node *node)
{
    return node && node->id < e->node_count && e->values[node->id] ? e->values[node->id] : node;
}

/* The candidate that `node` stands for, unless that escapes. */
static inline Candidate *escape_virtual(const Escape *e, Node *node)
{
    node = escape_value(e, node);
    Candidate *candidate = node && node->id < e->node_count ? e->candidate_of[node->id] : NULL;
    return candidate && !candidate->escapes ? candidate : NULL;
}

static inline Node *snapshot_value(const Escape *e, const Candidate *c, const Snapshot *snapshot, uint32_t slot)
{
    return slot < snapshot->count ? snapshot->values[slot]
                                  : graph_constant(e->graph, ir_type_of(c->slots.items[slot].kind), 0);
}

/* escape.c */
void escape_mark(Escape *e, Candidate *candidate);                                          /* takes NULL */
Snapshot *snapshot_copy(const Escape *e, const Candidate *candidate, const Snapshot *from); /* with every slot */

/* escape_merges.c. `at_end` has the snapshots at the end of each block that has been swept. */
typedef struct MergedObject MergedObject;
void escape_merge(Escape *e, Block *block, const Snapshot **const *at_end, MergedObject **merged);
void escape_finish_merges(Escape *e, const Snapshot **const *at_end, const MergedObject *merged);

/* escape_states.c */
Node *escape_rewrite_state(Escape *e, Node *state); /* with virtual objects as they are now */
void escape_keep_contents_alive(Escape *e, Candidate *candidate, Node *keep_alive);
#endif
