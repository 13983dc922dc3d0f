/* How hard GCC should try for a graph of tier 4 that has been through its passes. */
#ifndef KILN_EFFORT_H
#define KILN_EFFORT_H
#include "jit/ir/ir.h"

Effort effort_for(const Graph *graph);
/* Only a small method whose loops may be vectorised gains enough to keep others waiting. */
Effort effort_for_hurried(const Graph *graph, uint32_t node_count);
#endif
