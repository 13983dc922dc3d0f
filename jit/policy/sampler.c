#include "jit/policy/sampler.h"

#include <sys/param.h>
#include <time.h>

#include "jit/policy/job.h"
#include "jit/policy/tiers.h"
#include "vm/code/register_code.h"
#include "vm/flags/flags.h"
#include "vm/interp/frame.h"
#include "vm/interp/stack_walk.h"
#include "vm/link/loader.h"
#include "vm/thread/safepoint.h"

enum {
    WINDOW = 128,        /* stacks that are remembered */
    HOT_SPOT_STACKS = 8, /* of them */
    TOP_FRAMES = 2,      /* the method that runs, and the one that could inline it */
    MAX_SAMPLED_THREADS = 8,
    SEARCHED_FRAMES = 32, /* for the one that made the lambdas */
    /* The wait grows by a hundredth with each sample, and is long beside the time for which the world stood still. */
    WAIT_GROWTH = 100,
    MAX_WAIT_FACTOR = 100,
    WAIT_PER_PAUSE = 100,
    NANOS_PER_MILLI = 1000 * 1000,
};

/* The methods of earlier samples are only compared, so they may have been unloaded. */
typedef struct {
    Method *methods[TOP_FRAMES + 1];
} Sample;
static Sample window[WINDOW];
static uint32_t sample_count;
static _Atomic bool has_new_code;

void sampler_note_new_code(void)
{
    has_new_code = true;
}

static bool sample_has(const Sample *sample, const Method *method)
{
    for (uint32_t i = 0; i < COUNT_OF(sample->methods); i++)
        if (sample->methods[i] == method)
            return true;
    return false;
}

static Sample look_at(const Thread *sampled)
{
    Sample sample = {0};
    StackWalk walk = stack_walk_begin(sampled);
    bool is_below_library = false;
    for (uint32_t depth = 0; depth < SEARCHED_FRAMES && stack_walk_next_physical(&walk); depth++) {
        Method *method = walk.fp ? frame_method(walk.fp) : code_cache_find(walk.return_address)->code->method;
        if (!method || !method->code)
            continue;
        if (depth < TOP_FRAMES && !walk.fp)
            sample.methods[depth] = method;
        bool is_library = method->owner->loader == boot_loader;
        if (is_below_library && !is_library && method_makes_functions(method) &&
            !(method->tiers && method->tiers->has_hot_spot_code)) {
            sample.methods[TOP_FRAMES] = method;
            break;
        }
        is_below_library = is_library;
    }
    return sample;
}

/* Callers come first, as their new code may leave a callee nothing to do. */
static void sample_stack(Thread *t, const Thread *sampled)
{
    Sample sample = window[sample_count++ % WINDOW] = look_at(sampled);
    for (uint32_t i = COUNT_OF(sample.methods); i-- > 0;) {
        if (!sample.methods[i])
            continue;
        uint32_t count = 0;
        for (const Sample *other = window; other < window + WINDOW; other++)
            count += sample_has(other, sample.methods[i]);
        tiers_method_is_sampled(t, sample.methods[i], (double)count / WINDOW, count >= HOT_SPOT_STACKS);
    }
}

/* They are only compared, as some may end before the world stops. */
typedef VEC(const Thread *) Threads;

static void sample_threads(Thread *t, void *argument)
{
    const Threads *running = argument;
    for (const Thread *other = thread_list(); other; other = other->next)
        VEC_EACH(thread, *running)
            if (*thread == other)
                sample_stack(t, other);
}

/* Returns for how many nanoseconds the world stood still. */
static int64_t take_sample(Thread *t)
{
    SCOPED_ARENA(arena);
    Threads running = {0};
    thread_list_lock(t);
    for (const Thread *other = thread_list(); other && running.count < MAX_SAMPLED_THREADS; other = other->next)
        if (other->state == THREAD_RUNNING && other->current_thread)
            VEC_PUSH(&arena, running, other);
    thread_list_unlock();
    if (!running.count || compiler_is_building())
        return 0;
    vm_mutex_lock(t, &jit_lock);
    int64_t started = monotonic_nanos();
    safepoint_stop_world(t, sample_threads, &running);
    vm_mutex_unlock(&jit_lock);
    return monotonic_nanos() - started;
}

static void sleep_for(void *nanos)
{
    const int64_t per_second = (int64_t)1000 * NANOS_PER_MILLI;
    nanosleep(&(struct timespec){*(int64_t *)nanos / per_second, *(int64_t *)nanos % per_second}, NULL);
}

static void sample_for_good(Thread *t, UNUSED void *argument)
{
    const int64_t least = flags.HotSpotSampleInterval * NANOS_PER_MILLI;
    for (int64_t wait = least, pause = 0;;) {
        safepoint_run_safe(t, sleep_for, &(int64_t){MIN(MAX(wait, pause * WAIT_PER_PAUSE), least * MAX_WAIT_FACTOR)});
        pause = take_sample(t);
        wait = atomic_exchange(&has_new_code, false) ? least : MIN(wait + wait / WAIT_GROWTH, least * MAX_WAIT_FACTOR);
    }
}

/* Under -Xbatch what is compiled must not depend on time. */
void sampler_start(void)
{
    if (flags.HotSpotSampleInterval && flags.BackgroundCompilation && flags.Inline && tiers_last() == 4)
        thread_start_internal("kiln sampler", sample_for_good, NULL);
}
