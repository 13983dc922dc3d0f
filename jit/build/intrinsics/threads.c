/* Threads and references. */
#include "jit/build/intrinsics/intrinsic.h"
#include "vm/link/known.h"
#include "vm/thread/thread.h"

static bool keep_alive(Site *site)
{
    if (!type_here(site->b, site->args[0]).is_null) /* as the session of most buffers is */
        EMIT_NODE(site->b, NODE(KEEP_ALIVE, TYPE_VOID, ), site->args[0]);
    return true;
}

static bool thread_root(Site *site)
{
    return gives(
        site, emit(site->b,
                   NODE(LOAD_THREAD, TYPE_REF, .number = site->detail, .ref_type = {known.Thread, .is_non_null = true}),
                   0, NULL));
}

static bool get_referent(Site *site)
{
    Field *referent = class_declared_field(known.Reference, SYM("referent"), NULL);
    return gives(site, build_get_field(site->b, referent, site->args[0]));
}

static bool refers_to(Site *site)
{
    get_referent(site);
    return gives(site, emit_compare(site->b, site->result, CONDITION_EQ, site->args[1]));
}

const Intrinsic thread_intrinsics[] = {
    {"java/lang/Thread", "currentThread", NULL, thread_root, offsetof(Thread, current_thread)},
    {"java/lang/Thread", "currentCarrierThread", NULL, thread_root, offsetof(Thread, carrier_thread)},
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to, 0},
    {"java/lang/ref/Reference", "reachabilityFence", NULL, keep_alive, 0},
    {"java/lang/ref/PhantomReference", "refersTo0", NULL, refers_to, 0},
    {"java/lang/ref/Reference", "get0", NULL, get_referent, 0}, /* in later updates of JDK 25 */
    {0},
};
