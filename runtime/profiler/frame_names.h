/* What frames are called in a profile. Safe in a signal handler, with the tree's lock. */
#ifndef KILN_FRAME_NAMES_H
#define KILN_FRAME_NAMES_H
#include "runtime/profiler/call_tree.h"
#include "runtime/profiler/wary_walk.h"

/* Returns the node of the top frame, or NULL if there is none. */
CallNode *call_tree_add_stack(CallTree *tree, const SampledStack *stack, bool top_has_line);
const Name *call_tree_class_name(CallTree *tree, const Class *c); /* "java.lang.String[]" */
#endif
