/* Checks a graph's structure, types and SSA form (-XX:+VerifyIR). */
#ifndef KILN_IR_VERIFY_H
#define KILN_IR_VERIFY_H
#include "jit/ir/ir.h"

/* The graph is ordered and has dominators. Returns NULL, or the first fault, in the graph's arena. */
const char *graph_verify(const Graph *graph);
bool graph_is_printable(const Graph *graph); /* a faulty graph may not be */
#endif
