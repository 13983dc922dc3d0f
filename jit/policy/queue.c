#include "jit/policy/queue.h"

#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"

enum {
    BEHIND_REQUESTS = 3,                /* for each worker */
    HURRYING_REQUESTS = 16,             /* likewise */
    SETTLING_NANOS = 200 * 1000 * 1000, /* a rate measured over less time than this says little */
    FIRST_HEAT = 1000,                  /* credited to a new request, which has none of its own yet */
};

static VEC(Request) waiting;
static uint32_t idle_count; /* of compiler threads */
static bool is_closed;

static bool *queued_flag(const Request *request)
{
    return &request->method->tiers->is_queued[request->entry_index != STANDARD_ENTRY];
}

void queue_request(Thread *t, Method *method, uint32_t entry_index, int tier)
{
    if (is_closed || !compiler_start())
        return;
    Request request = {method, entry_index, tier, tiers_heat(method), monotonic_nanos(), false};
    *queued_flag(&request) = true;
    VEC_PUSH(NULL, waiting, request);
    vm_mutex_notify_all(&jit_lock);
    while (!flags.BackgroundCompilation && *queued_flag(&request))
        vm_mutex_wait(t, &jit_lock);
}

bool queue_is_behind(void)
{
    return waiting.count > BEHIND_REQUESTS * compiler_count();
}

bool queue_is_idle(void)
{
    return waiting.count < idle_count;
}

bool queue_take(Thread *t, int tier, Request *request)
{
    idle_count++;
    while (!waiting.count && !tier)
        vm_mutex_wait(t, &jit_lock);
    idle_count--;
    bool is_behind = queue_is_behind();
    int64_t now = monotonic_nanos();
    Request *best = NULL;
    double best_rate = 0;
    VEC_EACH(candidate, waiting) {
        double rate = (double)(tiers_heat(candidate->method) - candidate->heat + FIRST_HEAT) /
                      (double)(now - candidate->nanos + SETTLING_NANOS);
        if (rate > best_rate && (!tier || tiers_choose(candidate->tier, is_behind) == tier)) {
            best = candidate;
            best_rate = rate;
        }
    }
    if (!best)
        return false;
    *request = *best;
    request->tier = tiers_choose(best->tier, is_behind);
    request->is_hurried = flags.BackgroundCompilation && waiting.count > HURRYING_REQUESTS * compiler_count();
    *best = VEC_POP(waiting);
    return true;
}

void queue_finish(const Request *request)
{
    *queued_flag(request) = false;
    if (!flags.BackgroundCompilation)
        vm_mutex_notify_all(&jit_lock);
}

void queue_drop_unloaded(void)
{
    for (uint32_t i = waiting.count; i-- > 0;)
        if (class_is_unloaded(waiting.items[i].method->owner))
            waiting.items[i] = VEC_POP(waiting);
}

void queue_close(void)
{
    is_closed = true;
    while (waiting.count)
        queue_finish(&VEC_POP(waiting));
}

void queue_reopen(void)
{
    is_closed = false;
}
