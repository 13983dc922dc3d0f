#include "jit/policy/upgrades.h"

#include <sys/param.h>

#include "jit/policy/tiers.h"
#include "vm/thread/futex.h"

enum {
    HOT_SPOT_CALLS = 4,                     /* profiled, before a method that no count has found is compiled */
    LONG_LOOP_NANOS = NANOS_PER_SECOND / 2, /* by then, no next call is about to use better code */
};

#define NOTABLE_TIME_SHARE 0.02
#define MIN_CALLS_PER_NODE 0.005F /* with fewer, inlining them all would save under a tenth */

static bool makes_many_calls(const Code *code)
{
    return code->calls_per_node >= MIN_CALLS_PER_NODE;
}

/* A spot's compile takes long and may absorb the next spot, so they go one at a time. */
static Grade grade_for_calls(const Method *method, const Code *code, Grade deserved, double time_share)
{
    Grade least = code ? code->grade : GRADE_NORMAL;
    bool lacks_only_effort = least == GRADE_HURRIED && !makes_many_calls(code);
    if (!queue_has_spot() && deserved > least && !lacks_only_effort) {
        if (deserved == GRADE_HOT_SPOT && tiers_activity(method).calls >= HOT_SPOT_CALLS)
            return GRADE_HOT_SPOT;
        if (deserved == GRADE_WARM_SPOT && least == GRADE_NORMAL && code && makes_many_calls(code) && queue_is_idle())
            return GRADE_WARM_SPOT;
    }
    return least == GRADE_HURRIED && (time_share >= NOTABLE_TIME_SHARE || !queue_is_behind()) ? GRADE_NORMAL : least;
}

static bool is_long_loop(const Code *code)
{
    return code && code->entry_index != STANDARD_ENTRY && code->state == CODE_IN_USE && code->id.tier == 4 &&
           code_age_nanos(code) >= LONG_LOOP_NANOS;
}

void upgrades_consider(Thread *t, Method *method, const Code *running, Grade deserved, double time_share)
{
    const MethodTiers *tiers = deserved == GRADE_HOT_SPOT ? tiers_warm_up(method) : method->tiers;
    if (!tiers || tiers->is_uncompilable || tiers->is_queued[false] || tiers->is_queued[true])
        return;
    const Code *code = code_in_use(method, STANDARD_ENTRY);
    Grade best = tiers_best_grade(method);
    deserved = MIN(deserved, best);
    Grade grade = grade_for_calls(method, code, deserved, time_share);
    if (grade <= best && grade > (code ? code->grade : GRADE_NORMAL))
        queue_request_upgrade(t, method, STANDARD_ENTRY, grade, time_share);
    else if (is_long_loop(running) && deserved == GRADE_HOT_SPOT && running->grade < deserved &&
             makes_many_calls(running) && !queue_has_spot())
        queue_request_upgrade(t, method, running->entry_index, deserved, time_share);
    else if (is_long_loop(running) && running->grade == GRADE_HURRIED && best >= GRADE_NORMAL)
        queue_request_upgrade(t, method, running->entry_index, GRADE_NORMAL, time_share);
}
