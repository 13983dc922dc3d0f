#include "jit/policy/queue.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "jit/replay/replay.h"
#include "vm/code/register_code.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"

enum { BEHIND_REQUESTS = 3, HURRYING_REQUESTS = 16 }; /* for each worker */

static VEC(Request) waiting;
static uint32_t idle_count; /* of compiler threads */
static bool is_closed;

static bool *queued_flag(const Request *request)
{
    return &request->method->tiers->is_queued[request->entry_index != STANDARD_ENTRY];
}

static void add(Thread *t, Request request, bool waits)
{
    if (is_closed || !compiler_start())
        return;
    const Code *code = code_in_use(request.method, request.entry_index);
    request.replaced_id = code ? code->id.id : 0;
    request.at_first = request.at_last_change = tiers_activity(request.method);
    request.nanos = request.last_change_nanos = monotonic_nanos();
    *queued_flag(&request) = true;
    VEC_PUSH(NULL, waiting, request);
    if (idle_count)
        vm_mutex_notify_all(&jit_lock);
    while (waits && *queued_flag(&request))
        vm_mutex_wait(t, &jit_lock);
}

void queue_request(Thread *t, Method *method, uint32_t entry_index, int tier)
{
    if (!replay_holds_back(method, entry_index))
        add(t, (Request){.method = method, .entry_index = entry_index, .tier = tier}, !flags.BackgroundCompilation);
}

void queue_request_exactly(Thread *t, Method *method, uint32_t entry_index, int tier)
{
    Request request = {.method = method, .entry_index = entry_index, .tier = tier, .is_exact = true};
    VEC_EACH(other, waiting)
        other->is_exact |= queued_flag(other) == queued_flag(&request);
    while (*queued_flag(&request))
        vm_mutex_wait(t, &jit_lock);
    add(t, request, true);
}

const Request *queue_waiting(uint32_t *count)
{
    *count = waiting.count;
    return waiting.items;
}

uint32_t queue_waiting_per_worker(void)
{
    return (waiting.count + compiler_count() - 1) / compiler_count();
}

bool queue_is_behind(void)
{
    return queue_waiting_per_worker() > BEHIND_REQUESTS;
}

bool queue_is_idle(void)
{
    return waiting.count < idle_count;
}

static QueuedQuestion question_about(Request *request, int64_t now)
{
    Activity activity = tiers_activity(request->method);
    if (memcmp(&activity, &request->at_last_change, sizeof activity) != 0) {
        request->at_last_change = activity;
        request->last_change_nanos = now;
    }
    /* Threads that race on a countdown can set it back a little. */
    return (QueuedQuestion){.method = request->method,
                            .tier = request->tier,
                            .is_loop = request->entry_index != STANDARD_ENTRY,
                            .calls = activity.calls - MIN(request->at_first.calls, activity.calls),
                            .iterations = activity.iterations - MIN(request->at_first.iterations, activity.iterations),
                            .failed_guards = activity.failed_guards - request->at_first.failed_guards,
                            .waited_nanos = now - request->nanos,
                            .idle_nanos = now - request->last_change_nanos,
                            .instructions = request->method->code->insn_count,
                            .waiting_per_worker = queue_waiting_per_worker()};
}

static bool is_answered(const Request *request)
{
    const Code *code = code_in_use(request->method, request->entry_index);
    return code && code->id.id != request->replaced_id && code->id.tier >= request->tier;
}

/* A thread that waits for its request under -Xbatch counts nothing meanwhile. */
static bool is_needless(const Request *request, const QueuedQuestion *question)
{
    return !request->is_exact &&
           (is_answered(request) || (flags.BackgroundCompilation && tier_policy.has_gone_cold(question)));
}

static int settled_tier(const Request *request, const QueuedQuestion *question)
{
    int tier = request->is_exact ? request->tier : tier_policy.tier_when_taken(question);
    return MAX(request->tier, MIN(tier, tiers_last()));
}

static bool take_most_urgent(int tier, Request *taken)
{
    int64_t now = monotonic_nanos();
    Request *best = NULL;
    double best_urgency = 0;
    for (Request *request = waiting.items; request < waiting.items + waiting.count;) {
        QueuedQuestion question = question_about(request, now);
        if (is_needless(request, &question)) {
            queue_finish(request);
            *request = VEC_POP(waiting);
            continue;
        }
        double urgency = request->is_exact ? INFINITY : tier_policy.urgency(&question);
        if (!best || urgency > best_urgency) {
            int settled = settled_tier(request, &question);
            if (!tier || settled == tier) {
                best = request;
                best_urgency = urgency;
                *taken = *request;
                taken->tier = settled;
            }
        }
        request++;
    }
    if (!best)
        return false;
    taken->is_hurried =
        !taken->is_exact && flags.BackgroundCompilation && queue_waiting_per_worker() > HURRYING_REQUESTS;
    *best = VEC_POP(waiting);
    return true;
}

bool queue_take(Thread *t, int tier, Request *request)
{
    for (;;) {
        bool is_taken = take_most_urgent(tier, request);
        if (is_taken || tier)
            return is_taken;
        idle_count++;
        vm_mutex_wait(t, &jit_lock);
        idle_count--;
    }
}

void queue_finish(const Request *request)
{
    *queued_flag(request) = false;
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
