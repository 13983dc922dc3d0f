/* A large graph takes a tenth of a second to optimise, and the program must not wait that long for a collection. */
#ifndef KILN_PAUSE_H
#define KILN_PAUSE_H
#include "jit/ir/ir.h"

/* Lets the world stop if someone is waiting for that. The graph's objects stay where they are, and its classes loaded.
 * Not for a graph that is still being built, whose profiles name classes that it does not. */
void graph_pause(const Graph *graph);

/* The two halves of that, for a caller with more objects that must stay. */
typedef VEC(Object *) KeptObjects;
bool graph_should_pause(const Graph *graph);
void graph_pause_keeping(const Graph *graph, KeptObjects others);
#endif
