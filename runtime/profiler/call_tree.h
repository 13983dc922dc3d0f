/* Samples, merged by their stacks. A tree holds copies of names and no Method, so it outlives unloaded classes.
 *
 * All but call_tree_new may run in a signal handler. One thread at a time may use a tree, by holding its lock. */
#ifndef KILN_CALL_TREE_H
#define KILN_CALL_TREE_H
#include "vm/base/base.h"

/* Equal names are equal pointers. */
typedef struct Name {
    struct Name *next_in_bucket;
    uint32_t hash;
    bool joins_caller; /* it says more about the frame above, as a tier does, and is no frame itself */
    char text[];       /* modified UTF-8 */
} Name;

typedef struct CallNode {
    struct CallNode *next_in_bucket, *next;
    const struct CallNode *caller; /* NULL at the bottom of the stack */
    const Name *name;
    uint64_t weight; /* of the samples that end here */
} CallNode;

typedef struct CallTree CallTree;

CallTree *call_tree_new(void);
void call_tree_lock(CallTree *tree);
void call_tree_unlock(CallTree *tree);

/* Once the tree's memory is used up, whatever is new becomes the one frame "[profile full]". */
const Name *call_tree_name(CallTree *tree, const char *text, bool joins_caller);
CallNode *call_tree_callee(CallTree *tree, const CallNode *caller, const Name *name);

const CallNode *call_tree_nodes(const CallTree *tree); /* a list through `next` */
#endif
