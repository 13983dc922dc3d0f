/* The passes themselves, for the pipeline and for tests. Each takes and leaves a graph as passes.h describes it. */
#ifndef KILN_PASS_LIST_H
#define KILN_PASS_LIST_H
#include "jit/ir/simplify.h"

#define FOR_EACH_PASS(X)                                                                            \
    X(phis)      /* replaces phis that have only one value, or that repeat another */               \
    X(dead)      /* removes what no effect depends on, frame states counting as uses */             \
    X(simplify)  /* folds nodes, guards, branches and switches */                                   \
    X(casts)     /* moves a guard for one class up to a cast that it implies */                     \
    X(cleanup)   /* merges, bypasses and threads blocks */                                          \
    X(thread)    /* copies code onto an edge that decides the branches after a merge */             \
    X(loads)     /* reuses what earlier loads and stores have shown memory to hold */               \
    X(escape)    /* replaces objects that do not escape by their fields */                          \
    X(exits)     /* lets guards share the earliest frame state that they can */                     \
    X(expand)    /* lowers boxes and drops resume points; it cannot be disabled */                  \
    X(locks)     /* joins adjacent locks, and drops nested ones */                                  \
    X(fences)    /* weakens volatile stores into objects that no other thread can reach */          \
    X(guess)     /* tries one comparison before a dear subtype test */                              \
    X(barriers)  /* drops the card marks of stores into new objects */                              \
    X(unroll)    /* replaces a loop of a few iterations by copies of its body */                    \
    X(sidetrack) /* gives the rare calls of a loop their own way back to its header */              \
    X(nest)      /* gives the rare back edges of a loop an outer loop */                            \
    X(invert)    /* tests before a loop whether its body will run */                                \
    X(hoist)     /* moves invariant nodes and guards out of loops, and checks ranges before them */ \
    X(promote)   /* carries what a loop loads and stores in a phi */                                \
    X(unswitch)  /* copies a loop for each outcome of an invariant test */                          \
    X(skip)      /* lets a loop that searches an array start where it will end */                   \
    X(spans)     /* checks neighbouring indices at once */                                          \
    X(intervals) /* tests a lower and an upper bound at once */                                     \
    X(select)    /* turns an unpredictable branch between cheap values into selects */              \
    X(strip)     /* takes polls out of loops, and shapes them for GCC */

#define AS_PASS_DECLARATION(name) void name##_run(Graph *graph);
FOR_EACH_PASS(AS_PASS_DECLARATION)

typedef struct {
    const char *name;
    void (*run)(Graph *graph);
    const char *plugin; /* its library; NULL if it is built in */
} Pass;
const Pass *pass_find(const char *name, size_t length); /* NULL if there is none */

/* The simplify pass, for a pass that needs the facts that it found. */
Simplifier *simplify_graph(Graph *graph);
/* The one value of a phi's inputs other than the phi itself, or NULL. */
Node *phi_only_value(const Node *phi);
#endif
