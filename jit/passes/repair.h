/* Restores SSA form after code has been copied, so that a value has several definitions. */
#ifndef KILN_REPAIR_H
#define KILN_REPAIR_H
#include "jit/ir/ir.h"

/* Throughout `block`, `value` stands for `original`. */
typedef struct {
    Node *original;
    Block *block;
    Node *value;
} Redefinition;

/* Makes each use of an original take the definition that reaches it, through new phis where several do. No copy's block
 * may be dominated by its original's. Orders the blocks, and applies replacements. */
void graph_repair(Graph *graph, const Redefinition *redefinitions, uint32_t count);
#endif
