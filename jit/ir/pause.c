#include "jit/ir/pause.h"

#include "jit/ir/simplify.h"
#include "vm/thread/safepoint.h"

/* The collector pins whatever the native stack points at. */
void graph_pause(const Graph *graph)
{
    Thread *t = graph->view ? thread_current() : NULL;
    if (!t || !(t->poll & POLL_SAFEPOINT))
        return;
    Object *volatile pinned[graph->constants.count + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->constants.capacity; i++) {
        const Node *constant = graph->constants.items[i];
        if (constant)
            pinned[count++] = constant->op == IR_CLASS ? constant->klass->mirror : node_object(constant);
    }
    safepoint_poll(t);
    (void)pinned[0]; /* or the call could be made after the array is gone */
}
