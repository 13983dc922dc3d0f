/* A method is interpreted, then profiled, then compiled at tier 3 and at tier 4. GCC is slow, which shapes the rest:
 * tier 3 is skipped while the worker is behind, and code whose guards fail now and then stays in use until its
 * successor is ready. */
#include "jit/policy/tiers.h"

#include <sys/param.h>

#include "jit/policy/queue.h"
#include "jit/policy/unloading.h"
#include "vm/code/profile.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"

enum {
    CHECK_INTERVAL = 1000,   /* most calls or iterations between two looks at a method */
    IDLE_INTERVAL = 1 << 20, /* the same when no look can change anything */
    REPEATED_CALLS = 2,      /* by then, one whole call has been profiled */
    HOT_SPOT_CALLS = 4,      /* profiled, before a hot spot that no count has found is compiled */
    LONG_RUNNING_ITERATIONS = 1000,
    MAX_BYTECODE_BYTES = 16000,
    /* Failed guards before code is compiled again. The interpreter profiles the new paths meanwhile. */
    FAILURES_TO_RECOMPILE = 12,
    DEAR_FAILURES_TO_RECOMPILE = 3, /* where each leaves a long way to go in the interpreter */
    FAILURES_TO_ABANDON = 5000,     /* beyond those, before it is dropped with no successor ready */
    MAX_SPECULATING_RECOMPILES = 8,
};

static struct {
    uint64_t profile, calls[5], loops[5]; /* by tier */
} thresholds;
static int first_tier, last_tier;
static bool has_started;

static uint64_t scaled(int64_t threshold)
{
    return (uint64_t)((double)threshold * flags.CompileThresholdScaling);
}

static int32_t first_countdown(uint64_t scale)
{
    return flags.UseInterpreter ? (int32_t)MIN(thresholds.profile * scale, INT32_MAX) : 0;
}

void tiers_init(void)
{
    first_tier = flags.TieredCompilation ? 3 : 4;
    last_tier = flags.TieredCompilation && flags.TieredStopAtLevel < 4 ? 3 : 4;
    thresholds.profile = scaled(flags.Tier0ProfilingThreshold);
    thresholds.calls[3] = scaled(flags.Tier3InvocationThreshold);
    thresholds.loops[3] = scaled(flags.Tier3BackEdgeThreshold);
    thresholds.calls[4] = scaled(flags.Tier4InvocationThreshold);
    thresholds.loops[4] = scaled(flags.Tier4BackEdgeThreshold);
    interpreter_set_first_countdowns(first_countdown(1), first_countdown(ITERATIONS_PER_CALL));
}

void tiers_start(void)
{
    has_started = true;
}

static void refill(Counter *counter, int32_t *countdown, uint64_t interval)
{
    counter->granted = *countdown = (int32_t)MIN(MAX(interval, 1), IDLE_INTERVAL) - 1;
}

static uint64_t count_now(const Counter *counter, int32_t countdown)
{
    return counter->count + (countdown >= 0 && countdown <= counter->granted ? counter->granted - countdown : 0);
}

static uint64_t profiled_calls(const Method *method)
{
    return method->tiers ? count_now(&method->tiers->calls, method->call_countdown) : 0;
}

uint64_t tiers_iterations_per_call(const Method *method)
{
    return method->tiers ? method->tiers->loops.count / (profiled_calls(method) + 1) : 0;
}

uint32_t tiers_compiled_nodes(const Method *method)
{
    return method->tiers ? method->tiers->compiled_nodes : 0;
}

bool tiers_may_speculate(const Method *method)
{
    return method->tiers->recompile_count < MAX_SPECULATING_RECOMPILES;
}

int tiers_last(void)
{
    return last_tier;
}

int tiers_choose(int requested, bool is_worker_behind)
{
    return is_worker_behind && flags.BackgroundCompilation ? last_tier : requested;
}

/* Begins to profile a method that has only now become warm. */
static MethodTiers *warm_up(Method *method)
{
    if (!method->tiers) {
        if (last_tier == 4 || flags.TieredStopAtLevel == 3)
            profile_start(method);
        unloading_note_warm(method);
        MethodTiers *tiers = CLASS_NEW(method->owner, MethodTiers, 1);
        tiers->is_uncompilable = method->bytecode_length > MAX_BYTECODE_BYTES || compile_command_excludes(method);
        refill(&tiers->calls, &method->call_countdown, MIN(CHECK_INTERVAL, thresholds.calls[first_tier]));
        refill(&tiers->loops, &method->loop_countdown, MIN(CHECK_INTERVAL, thresholds.loops[first_tier]));
        __atomic_store_n(&method->tiers, tiers, __ATOMIC_RELEASE);
    }
    return method->tiers;
}

/* The tier that comes after this code, or 0. */
static int next_tier(const Method *method, const Code *code)
{
    int tier = !code ? first_tier : code->id.tier < 4 ? 4 : 0;
    return tier <= last_tier && !method->tiers->is_uncompilable ? tier : 0;
}

static uint64_t heat(const MethodTiers *tiers)
{
    return tiers->calls.count + tiers->loops.count / ITERATIONS_PER_CALL;
}

uint64_t tiers_heat(const Method *method)
{
    return heat(method->tiers) + method->tiers->failure_heat;
}

static void consider_method(Thread *t, Method *method)
{
    MethodTiers *tiers = method->tiers;
    int tier = next_tier(method, code_in_use(method, STANDARD_ENTRY));
    if (!tier || !has_started || tiers->is_queued[false])
        return;
    bool is_first_call = !flags.UseInterpreter && !tiers->was_requested;
    /* Loops count only for a method that is called again and again; on-stack replacement serves the others. */
    bool is_hot = heat(tiers) - tiers->heat_at_restart >= thresholds.calls[tier] &&
                  profiled_calls(method) >= MIN(REPEATED_CALLS, thresholds.calls[tier]);
    if (is_first_call || is_hot) {
        tiers->was_requested = true;
        queue_request(t, method, STANDARD_ENTRY, tier);
    }
}

void tiers_method_is_hot(Thread *t, Method *method)
{
    vm_mutex_lock(t, &jit_lock);
    bool was_warm = method->tiers;
    MethodTiers *tiers = warm_up(method);
    tiers->calls.count += was_warm ? tiers->calls.granted + 1 : 0;
    int tier = next_tier(method, code_in_use(method, STANDARD_ENTRY));
    bool awaits_start = !flags.UseInterpreter && !has_started;
    refill(&tiers->calls, &method->call_countdown,
           awaits_start ? 1
           : tier       ? MIN(CHECK_INTERVAL, thresholds.calls[tier] / 4)
                        : IDLE_INTERVAL);
    consider_method(t, method);
    vm_mutex_unlock(&jit_lock);
}

/* Returns the best code for entering this loop, or NULL. `is_compiled` means that the loop runs in tier 3 now. */
static const Code *consider_loop(Thread *t, Method *method, const Insn *header, bool is_compiled)
{
    bool was_warm = method->tiers;
    MethodTiers *tiers = warm_up(method);
    uint32_t iterations = was_warm ? tiers->loops.granted + 1 : 0, entry_index = insn_index(method->code, header);
    tiers->loops.count += iterations;
    uint64_t calls = profiled_calls(method);
    tiers->loops_in_this_call = calls == tiers->calls_at_last_loop ? tiers->loops_in_this_call + iterations : 0;
    tiers->calls_at_last_loop = calls;

    const Code *code = code_in_use(method, entry_index);
    int tier = is_compiled && !code ? (last_tier == 4 ? 4 : 0) : next_tier(method, code);
    /* The interval varies, or it could keep missing a loop whose period divides it. */
    refill(&tiers->loops, &method->loop_countdown,
           MIN(CHECK_INTERVAL, thresholds.loops[first_tier] / 4) + tiers->loops.count % 7);
    consider_method(t, method);
    if (tier && has_started && flags.UseOnStackReplacement && !tiers->is_uncompilable && !tiers->is_queued[true] &&
        tiers->loops_in_this_call >= thresholds.loops[tier]) {
        tiers->loops_in_this_call = 0;
        queue_request(t, method, entry_index, tier);
    }
    return code_in_use(method, entry_index);
}

uintptr_t tiers_loop_is_hot(Thread *t, Method *method, const Insn *header)
{
    vm_mutex_lock(t, &jit_lock);
    const Code *code = consider_loop(t, method, header, false);
    uintptr_t entry = code ? code->machine->entry : 0;
    vm_mutex_unlock(&jit_lock);
    return entry;
}

bool tiers_loop_should_leave(Thread *t, Method *method, const Insn *header)
{
    vm_mutex_lock(t, &jit_lock);
    const Code *code = consider_loop(t, method, header, true);
    bool has_better = code && code->id.tier == 4;
    if (has_better)
        refill(&method->tiers->loops, &method->loop_countdown, 1);
    vm_mutex_unlock(&jit_lock);
    return has_better;
}

/* A hot spot's compile takes long, so it goes ahead of no other; and it may absorb the next hot spot. */
void tiers_method_is_sampled(Thread *t, Method *method, bool is_hot_spot)
{
    MethodTiers *tiers = is_hot_spot ? warm_up(method) : method->tiers;
    if (!tiers || tiers->has_hot_spot_code || tiers->is_uncompilable || tiers->is_queued[false])
        return;
    is_hot_spot &= profiled_calls(method) >= HOT_SPOT_CALLS;
    if (is_hot_spot ? queue_is_idle() : tiers->has_hurried_code && !queue_is_behind()) {
        tiers->is_hot_spot |= is_hot_spot;
        queue_request(t, method, STANDARD_ENTRY, 4);
    }
}

void tiers_code_lost(Method *method)
{
    MethodTiers *tiers = method->tiers;
    if (!code_in_use(method, STANDARD_ENTRY))
        tiers->has_hurried_code = tiers->has_hot_spot_code = false;
    tiers->heat_at_restart = heat(tiers);
    tiers->loops_in_this_call = 0;
    refill(&tiers->calls, &method->call_countdown, MIN(CHECK_INTERVAL, thresholds.calls[first_tier] / 4));
}

void tiers_guard_failed(Thread *t, Code *code, const GuardInfo *guard)
{
    if (guard->reason == REASON_UNSUPPORTED || guard->reason == REASON_STACK)
        return;
    Method *method = code->method;
    vm_mutex_lock(t, &jit_lock);
    MethodTiers *tiers = method->tiers;
    warm_up(guard->method);
    profile_start(guard->method);
    profile_cell(guard->method, &guard->method->code->insns[guard->insn_index])->marks |= 1 << guard->reason;
    tiers->failure_heat += ITERATIONS_PER_CALL;

    /* The limit doubles, so that failures which no compile can cure cost little. */
    bool is_dear = tiers->is_hot_spot || tiers_iterations_per_call(method) > LONG_RUNNING_ITERATIONS;
    uint64_t limit = (uint64_t)(is_dear ? DEAR_FAILURES_TO_RECOMPILE : FAILURES_TO_RECOMPILE)
                     << MIN(tiers->recompile_count, 24);
    bool is_osr = code->entry_index != STANDARD_ENTRY;
    if (code->state == CODE_IN_USE && ++code->failure_count >= limit) {
        tiers->recompile_count += !code->has_failed_often;
        code->has_failed_often = true;
        if (is_osr || code->id.tier < last_tier || code->failure_count >= limit + FAILURES_TO_ABANDON)
            code_make_not_entrant(code, "uncommon trap");
        else if (!tiers->is_queued[false] && !tiers->is_uncompilable)
            queue_request(t, method, STANDARD_ENTRY, code->id.tier);
    }
    vm_mutex_unlock(&jit_lock);
}
