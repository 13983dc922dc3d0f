/* Copying and indexing arrays. */
#include "jit/build/intrinsics/intrinsic.h"

/* A copy that fails has written nothing, so the state from before it can still be resumed. */
static bool array_copy_or_exit(Site *site)
{
    Builder *b = site->b;
    if (!may_guard(site))
        return false;
    Node *before = state_to_resume(b);
    Node *copied = emit(b, NODE(CALL_LEAF, TYPE_I32, .number = HELPER_ARRAY_COPY), 5, site->args);
    b->path.resume_state = before;
    guard(site, copied);
    b->path.resume_state = NULL;
    return true;
}

static bool check_index(Site *site)
{
    if (!may_guard(site))
        return false;
    Node *length = site->args[1];
    guard(site, emit_compare(site->b, length, CONDITION_GE, graph_constant(site->b->graph, length->type, 0)));
    guard(site, emit_compare(site->b, site->args[0], CONDITION_BELOW, length));
    return first_argument(site);
}

const Intrinsic array_intrinsics[] = {
    {"java/lang/System", "arraycopy", NULL, array_copy_or_exit, 0},
    {"jdk/internal/util/Preconditions", "checkIndex", NULL, check_index, 0},
    {0},
};
