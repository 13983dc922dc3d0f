/* How hard GCC should try for a graph of tier 4 that has been through its passes. */
#ifndef KILN_EFFORT_H
#define KILN_EFFORT_H
#include "jit/ir/ir.h"

Effort effort_for(const Graph *graph);
#endif
