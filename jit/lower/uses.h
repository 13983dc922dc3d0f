/* How each value is used, which decides the form that it is lowered to. */
#ifndef KILN_LOWER_USES_H
#define KILN_LOWER_USES_H
#include "jit/ir/ir.h"

typedef struct {
    uint32_t count;   /* by nodes in blocks */
    const Node *user; /* the last of them */
    bool is_in_state;
    bool needs_value; /* more than branches and guards use it */
    bool is_compared_with_null;
} Uses;

Uses *uses_find(Arena *arena, const Graph *graph); /* by node id */

/* NULL if there are more, or if a frame state has the value too. */
static inline const Node *uses_only_user(const Uses *uses)
{
    return uses->count == 1 && !uses->is_in_state ? uses->user : NULL;
}
#endif
