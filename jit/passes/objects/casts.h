#ifndef KILN_CASTS_H
#define KILN_CASTS_H
#include "jit/ir/ir.h"

/* Part of `cleanup`: removes each guard on a supertype that tests for exact classes follow on every path. */
void remove_subsumed_casts(Graph *graph);
#endif
