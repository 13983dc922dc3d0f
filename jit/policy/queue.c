#include "jit/policy/queue.h"

#include <math.h>
#include <sys/param.h>

#include "jit/policy/compiler.h"
#include "jit/policy/tiers.h"
#include "jit/replay/replay.h"
#include "vm/code/register_code.h"
#include "vm/code/work.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

enum { BEHIND_REQUESTS = 3, HURRYING_REQUESTS = 16 }; /* for each worker */

/* GCC's time, in LIR instructions. */
enum { BATCH_COST = 300, METHOD_COST = 60, INSTRUCTION_COST = 4 /* of one of register code */ };
enum { LOOPING_ITERATIONS = 6 /* for each call */, LOOPING_COST_FACTOR = 2 };

static VEC(Request) waiting;
static uint32_t idle_count;       /* of compiler threads */
static _Atomic uint32_t arrivals; /* on which they sleep */
static bool is_closed, has_spot;

/* While the workers are behind, spots get none of their time at first, and then a fifth. */
enum { OTHERS_TIME_PER_SPOT_TIME = 4 };
static int64_t next_spot_nanos = 3LL * NANOS_PER_SECOND;

static bool *queued_flag(const Request *request)
{
    return &request->method->tiers->is_queued[request->entry_index != STANDARD_ENTRY];
}

static int32_t osr_bci(const Request *request)
{
    return request->entry_index == STANDARD_ENTRY ? NOT_OSR : request->method->code->info[request->entry_index].bci;
}

static bool is_for_spot(const Request *request)
{
    return request->question.time_share && request->grade > GRADE_NORMAL;
}

static void drop(Request *request, const char *reason)
{
    EMIT(compile_drop, request->method, request->tier, osr_bci(request), reason, 0);
    queue_finish(request);
    *request = VEC_POP(waiting);
}

static void measure_work(Request *request, Activity activity)
{
    Work work = work_of(request->method, activity.calls);
    request->measured_steps = activity.calls + activity.iterations + 1;
    request->question.instructions = work.size;
    request->question.instructions_per_step = work.executed / (double)request->measured_steps;
}

static void tell_rates(Request *request)
{
    request->question.calls_per_second = request->rates.calls;
    request->question.iterations_per_second = request->rates.iterations;
    request->question.failures_per_second = request->rates.failed_guards;
}

/* What the method did before it had tier-4 code says nothing of what other code would save. */
static void estimate_rates(Request *request)
{
    const MethodTiers *tiers = request->method->tiers;
    int64_t uptime = events_uptime_nanos();
    request->rates =
        rates_estimate(activity_since(request->at_first, tiers->at_optimized),
                       uptime - (int64_t)MAX(tiers->warm_millis, tiers->optimized_millis) * NANOS_PER_MILLI,
                       uptime - (int64_t)tiers->optimized_millis * NANOS_PER_MILLI);
    tell_rates(request);
}

static void add(Thread *t, Request request, bool waits)
{
    if (is_closed || !compiler_start())
        return;
    const Code *code = code_in_use(request.method, request.entry_index);
    request.replaced_id = code ? code->id.id : 0;
    request.at_first = tiers_activity(request.method);
    request.asked_nanos = monotonic_nanos();
    request.question = (QueuedQuestion){
        .method = request.method,
        .tier = request.tier,
        .is_loop = request.entry_index != STANDARD_ENTRY,
        .time_share = request.question.time_share,
        .is_for_spot = is_for_spot(&request),
        .is_recompile = code && code->has_failed_often,
        .waiting_per_worker = queue_waiting_per_worker(),
        .has_rival = request.method->tiers->is_queued[request.entry_index == STANDARD_ENTRY],
    };
    estimate_rates(&request);
    measure_work(&request, request.at_first);
    request.urgency = tier_policy.urgency(&request.question);
    *queued_flag(&request) = true;
    VEC_PUSH(NULL, waiting, request);
    EMIT(compile_queue, request.method, request.tier, osr_bci(&request), waiting.count);
    has_spot |= is_for_spot(&request);
    arrivals++;
    if (idle_count)
        futex_wake_all(&arrivals);
    while (waits && *queued_flag(&request))
        vm_mutex_wait(t, &jit_lock);
}

void queue_request(Thread *t, Method *method, uint32_t entry_index, int tier)
{
    if (!tiers_may_be_fleeting(method) && !replay_holds_back(method, entry_index))
        add(t, (Request){.method = method, .entry_index = entry_index, .tier = tier}, !flags.BackgroundCompilation);
}

void queue_request_upgrade(Thread *t, Method *method, uint32_t entry_index, Grade grade, double time_share)
{
    add(t, (Request){method, entry_index, .tier = 4, .grade = grade, .question.time_share = time_share}, false);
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

/* A share of the samples says nothing of how busy the program is, so it could outrank all rates for good. */
bool queue_has_room_for_spot(void)
{
    return !has_spot && (!queue_is_behind() || events_uptime_nanos() >= next_spot_nanos);
}

/* An upgrade can wait long, and keeps its method from asking again. So it becomes a plain request if the code that it
 * was to improve is failing or gone. */
static void review_upgrade(Request *request)
{
    const Code *code = code_in_use(request->method, request->entry_index);
    if (!request->question.time_share || !request->replaced_id || (code && !code->has_failed_often))
        return;
    has_spot &= !is_for_spot(request);
    request->question.time_share = 0;
    request->question.is_for_spot = false;
    request->question.is_recompile = code;
}

static void bring_up_to_date(Request *request, int64_t now)
{
    QueuedQuestion *q = &request->question;
    Activity activity = tiers_activity(request->method);
    Activity done = activity_since(activity_since(activity, request->at_first),
                                   (Activity){q->calls, q->iterations, q->failed_guards});
    int64_t passed_nanos = now - request->asked_nanos;
    rates_add(&request->rates, done, passed_nanos);
    tell_rates(request);
    q->calls += done.calls;
    q->iterations += done.iterations;
    q->failed_guards += done.failed_guards;
    q->waited_nanos += passed_nanos;
    q->idle_nanos = done.calls || done.iterations || done.failed_guards ? 0 : q->idle_nanos + passed_nanos;
    q->is_called_by_compiled_code = request->method->tiers->stitched.register_entry;
    q->waiting_per_worker = queue_waiting_per_worker();
    q->has_rival = request->method->tiers->is_queued[!q->is_loop];
    request->asked_nanos = now;
    if (activity.calls + activity.iterations > 4 * request->measured_steps)
        measure_work(request, activity);
}

/* A thread that waits for its request under -Xbatch only seems to have left its loop. */
static bool has_missed_its_loop(const Request *request)
{
    return request->question.is_loop && !request->question.time_share && !request->is_exact &&
           flags.BackgroundCompilation && tiers_loop_has_ended(request->method);
}

/* Code for the method's calls costs as much as that for its loop, and would be asked for later anyway. */
static void review_loop(Request *request)
{
    QueuedQuestion *q = &request->question;
    if (!has_missed_its_loop(request) || request->method->tiers->is_queued[false] ||
        tiers_current(request->method) >= request->tier)
        return;
    EMIT(compile_drop, request->method, request->tier, osr_bci(request), "its loop has ended", 0);
    *queued_flag(request) = q->is_loop = false;
    request->entry_index = STANDARD_ENTRY;
    const Code *code = code_in_use(request->method, STANDARD_ENTRY);
    request->replaced_id = code ? code->id.id : 0;
    *queued_flag(request) = true;
    EMIT(compile_queue, request->method, request->tier, NOT_OSR, waiting.count);
}

/* Until it is seen how much the method still runs outside the new code, that is taken to be `share`. */
static void discount(const Method *method, double share)
{
    if (!method->tiers || !(method->tiers->is_queued[false] || method->tiers->is_queued[true]))
        return;
    VEC_EACH(request, waiting) {
        if (request->method != method)
            continue;
        bring_up_to_date(request, monotonic_nanos());
        rates_discount(&request->rates, share);
    }
}

void queue_note_optimized(const Compilation *c)
{
    discount(c->method, 0);
    VEC_EACH(decision, c->decisions)
        if (decision->inlined)
            discount(decision->callee, 0.5);
}

static bool is_answered(const Request *request)
{
    const Code *code = code_in_use(request->method, request->entry_index);
    return code && code->id.id != request->replaced_id && code->id.tier >= request->tier;
}

/* A thread that waits for its request under -Xbatch counts nothing meanwhile. */
static const char *reason_to_drop(const Request *request)
{
    if (request->is_exact)
        return NULL;
    if (is_answered(request))
        return "other code has been installed";
    if (has_missed_its_loop(request) && queue_is_behind())
        return "its loop has ended";
    return flags.BackgroundCompilation && tier_policy.has_gone_cold(&request->question) ? "it went cold" : NULL;
}

static void review_requests(void)
{
    int64_t now = monotonic_nanos();
    for (uint32_t i = waiting.count; i-- > 0;) {
        Request *request = &waiting.items[i];
        bring_up_to_date(request, now);
        review_upgrade(request);
        review_loop(request);
        request->urgency = tier_policy.urgency(&request->question);
        const char *reason = reason_to_drop(request);
        if (reason)
            drop(request, reason);
    }
}

static int settled_tier(Request *request)
{
    request->question.waiting_per_worker = queue_waiting_per_worker();
    int tier = request->is_exact ? request->tier : tier_policy.tier_when_taken(&request->question);
    return MAX(request->tier, MIN(tier, tiers_last()));
}

/* GCC takes far longer over such a method. */
static bool loops_much(const Request *request)
{
    return tiers_iterations_per_call(request->method) >= LOOPING_ITERATIONS;
}

/* A hot spot that needs new code while many others do is mended quickly, and the sampler finds it again. */
static Grade settled_grade(const Request *request)
{
    if (request->question.time_share)
        return request->grade;
    bool may_wait = !request->is_exact && flags.BackgroundCompilation && flags.HotSpotSampleInterval;
    if (request->method->tiers->is_hot_spot)
        return may_wait && queue_is_behind() ? GRADE_NORMAL : GRADE_HOT_SPOT;
    uint32_t tolerated = loops_much(request) ? BEHIND_REQUESTS : HURRYING_REQUESTS;
    return may_wait && queue_waiting_per_worker() > tolerated ? GRADE_HURRIED : GRADE_NORMAL;
}

static double cost_of(const Request *request)
{
    return METHOD_COST + (double)INSTRUCTION_COST * request->question.instructions;
}

double queue_value(const Request *request)
{
    return isfinite(request->urgency) && request->urgency > 0 ? request->urgency * cost_of(request) : 0;
}

/* A longer batch keeps its own methods waiting, and more batches keep all the others waiting. The sum of both is least
 * where the two are equal. A large method keeps a small batch waiting for all of its time, and loops are copied. */
static bool is_worth_waiting_for(const Gathered *batch, const Request *next)
{
    double waiting_value = 0;
    VEC_EACH(request, waiting)
        waiting_value += queue_value(request);
    double next_cost = cost_of(next) * (loops_much(next) ? LOOPING_COST_FACTOR : 1);
    double delay = MAX((batch->insn_count + next_cost) / 2, next_cost);
    return !is_for_spot(next) && batch->value * delay <= waiting_value * BATCH_COST / compiler_count();
}

bool queue_take(const Gathered *batch, Request *taken)
{
    int tier = batch->tier;
    if (!tier)
        review_requests();
    Request *best = NULL;
    VEC_EACH(request, waiting) {
        bool is_better = !best || request->is_exact > best->is_exact ||
                         (request->is_exact == best->is_exact && request->urgency > best->urgency);
        if (is_better && (!tier || (settled_tier(request) == tier && !is_answered(request))))
            best = request;
    }
    if (!best || (tier && !is_worth_waiting_for(batch, best)))
        return false;
    *taken = *best;
    taken->tier = tier ? tier : settled_tier(best);
    taken->grade = settled_grade(best);
    *best = VEC_POP(waiting);
    return true;
}

typedef struct {
    uint32_t arrivals;
    int64_t deadline;
} Sleep;

static void sleep_until_arrival(void *argument)
{
    const Sleep *sleep = argument;
    futex_wait(&arrivals, sleep->arrivals, sleep->deadline);
}

bool queue_await(Thread *t, int64_t deadline)
{
    while (!waiting.count && monotonic_nanos() < deadline) {
        Sleep sleep = {arrivals, deadline};
        idle_count++;
        vm_mutex_unlock(&jit_lock);
        safepoint_run_safe(t, sleep_until_arrival, &sleep);
        vm_mutex_lock(t, &jit_lock);
        idle_count--;
    }
    return waiting.count;
}

void queue_finish(const Request *request)
{
    *queued_flag(request) = false;
    if (is_for_spot(request)) {
        has_spot = false;
        next_spot_nanos =
            events_uptime_nanos() + (monotonic_nanos() - request->asked_nanos) * OTHERS_TIME_PER_SPOT_TIME;
    }
    vm_mutex_notify_all(&jit_lock);
}

void queue_drop_unloaded(void)
{
    for (uint32_t i = waiting.count; i-- > 0;)
        if (class_is_unloaded(waiting.items[i].method->owner))
            drop(&waiting.items[i], "its class is unloaded");
}

void queue_close(void)
{
    is_closed = true;
    while (waiting.count)
        drop(&VEC_LAST(waiting), "nothing more is compiled");
}

void queue_reopen(void)
{
    is_closed = false;
}
