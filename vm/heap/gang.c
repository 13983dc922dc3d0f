#include "vm/heap/gang.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>

#include "vm/base/arena.h"
#include "vm/flags/flags.h"

enum {
    HELPER_STACK_BYTES = 512 << 10,
    SPIN_NANOS = 60000,     /* about what it takes to sleep and be woken */
    FIRST_START_DELAYS = 8, /* starting a thread costs that much more than waking one */
};

typedef struct {
    Work *work;
    uintptr_t from, to, grain;
} Task;

bool gang_is_shared OWN_CACHE_LINES;

/* Changed only under the lock; the atomics are read without it. */
static struct OWN_CACHE_LINES {
    pthread_mutex_t lock;
    pthread_cond_t helper_wakeup, leader_wakeup;
    VEC(Task) tasks;
    Task chore;
    uint32_t busy_helpers, sleeping_helpers, started_helpers;
    uint32_t watchers; /* workers without a task that will look at the queue unasked */
    bool leader_waits, leader_sleeps, cannot_start;
    clockid_t helper_clocks[MOST_WORKERS];

    _Atomic uint32_t news OWN_CACHE_LINES; /* counts what waiting workers should look at */
    atomic_bool is_hungry;
} gang = {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .helper_wakeup = PTHREAD_COND_INITIALIZER,
          .leader_wakeup = PTHREAD_COND_INITIALIZER};

static int64_t begin_nanos, share_nanos, begin_cpu_nanos, helpers_cpu_nanos;

uint32_t gang_size(void)
{
    return flags.MakeSnapshot ? 1 : (uint32_t)MAX(flags.ParallelGCThreads, 1); /* an image must not vary by run */
}

static void announce(void)
{
    atomic_fetch_add_explicit(&gang.news, 1, memory_order_relaxed);
}

static void update_hunger(void)
{
    uint32_t helpers = gang.cannot_start ? gang.started_helpers : gang_size() - 1;
    bool is_hungry = gang.tasks.count < helpers - gang.busy_helpers + gang.leader_waits;
    if (is_hungry != atomic_load_explicit(&gang.is_hungry, memory_order_relaxed))
        atomic_store_explicit(&gang.is_hungry, is_hungry, memory_order_relaxed);
}

static void *help(void *number);

/* Signals are for the program's threads, except those that an instruction raises, and the profiler's. */
static void start_helper(void)
{
    static const int own_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(own_signals); i++)
        sigdelset(&blocked, own_signals[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    gang.cannot_start = pthread_create(&thread, &attributes, help, (void *)(gang.started_helpers + 1UL)) != 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (gang.cannot_start)
        return;
    pthread_getcpuclockid(thread, &gang.helper_clocks[gang.started_helpers++]);
    gang.watchers++;
}

/* One more worker is to come, unless enough are on their way. */
static void rouse(void)
{
    if (gang.leader_sleeps && gang.tasks.count) {
        gang.leader_sleeps = false;
        pthread_cond_signal(&gang.leader_wakeup);
    } else if (gang_is_shared && gang.watchers < gang.tasks.count) {
        if (gang.sleeping_helpers)
            pthread_cond_signal(&gang.helper_wakeup);
        else if (gang.started_helpers + 1 < gang_size() && !gang.cannot_start)
            start_helper();
    }
}

static bool is_time_to_share(void)
{
    return gang_size() > 1 && monotonic_nanos() >= share_nanos;
}

static void share(void)
{
    gang_is_shared = true;
    announce();
    update_hunger();
    rouse();
}

static Task take_part(Task *task)
{
    Task part = *task;
    if (task->grain && task->to - task->from > task->grain)
        part.to = task->from + task->grain;
    task->from = part.to;
    return part;
}

/* Takes the newest task, as older ones breed more. Gives up the lock meanwhile. */
static void run_task(uint32_t worker)
{
    Task *task = &VEC_LAST(gang.tasks), part = take_part(task);
    gang.tasks.count -= task->from == task->to;
    gang.busy_helpers += worker != 0;
    update_hunger();
    rouse();
    pthread_mutex_unlock(&gang.lock);
    part.work(worker, part.from, part.to);
    pthread_mutex_lock(&gang.lock);
    gang.busy_helpers -= worker != 0;
    update_hunger();
}

/* Spins without the lock. False if nothing has happened. */
static bool watch(void (*pause)(void))
{
    uint32_t seen = gang.news;
    gang.watchers++;
    pthread_mutex_unlock(&gang.lock);
    for (int64_t deadline = monotonic_nanos() + SPIN_NANOS;
         atomic_load_explicit(&gang.news, memory_order_relaxed) == seen && monotonic_nanos() < deadline;)
        pause();
    pthread_mutex_lock(&gang.lock);
    gang.watchers--;
    return gang.news != seen;
}

/* A helper may be on the processor of a worker that has work. */
static void yield_processor(void)
{
    sched_yield();
}

static void *help(void *number)
{
    pthread_setname_np(pthread_self(), "kiln collector");
    pthread_mutex_lock(&gang.lock);
    gang.watchers--;
    for (;;) {
        if (gang_is_shared && gang.tasks.count) {
            run_task((uint32_t)(uintptr_t)number);
            if (gang.leader_waits && !gang.busy_helpers && !gang.tasks.count) {
                announce();
                pthread_cond_signal(&gang.leader_wakeup);
            }
        } else if (gang.chore.from < gang.chore.to) {
            Task part = take_part(&gang.chore);
            pthread_mutex_unlock(&gang.lock);
            part.work((uint32_t)(uintptr_t)number, part.from, part.to);
            pthread_mutex_lock(&gang.lock);
        } else if (!gang_is_shared || !watch(yield_processor)) {
            gang.sleeping_helpers++;
            pthread_cond_wait(&gang.helper_wakeup, &gang.lock);
            gang.sleeping_helpers--;
        }
    }
    return NULL;
}

void gang_add(Work *work, uintptr_t from, uintptr_t to, uintptr_t grain)
{
    if (from == to)
        return;
    pthread_mutex_lock(&gang.lock);
    VEC_PUSH(NULL, gang.tasks, {work, from, to, grain});
    announce();
    update_hunger();
    rouse();
    pthread_mutex_unlock(&gang.lock);
}

void gang_leave_chore(Work *work, uintptr_t from, uintptr_t to, uintptr_t grain)
{
    pthread_mutex_lock(&gang.lock);
    gang.chore = (Task){work, from, to, grain};
    pthread_cond_signal(&gang.helper_wakeup);
    pthread_mutex_unlock(&gang.lock);
}

/* Sleeping frees a processor for a helper that has lost its own in the middle of a task. */
static void await_news(void)
{
    gang.leader_waits = true;
    update_hunger();
    if (!watch(spin_pause)) {
        gang.leader_sleeps = true;
        pthread_cond_wait(&gang.leader_wakeup, &gang.lock);
        gang.leader_sleeps = false;
    }
    gang.leader_waits = false;
}

void gang_finish(void)
{
    pthread_mutex_lock(&gang.lock);
    while (gang.tasks.count || gang.busy_helpers) {
        if (!gang_is_shared && is_time_to_share())
            share();
        if (gang.tasks.count)
            run_task(0);
        else
            await_news();
    }
    update_hunger();
    pthread_mutex_unlock(&gang.lock);
}

bool gang_wants_work(void)
{
    if (!gang_is_shared) {
        if (!is_time_to_share())
            return false;
        pthread_mutex_lock(&gang.lock);
        share();
        pthread_mutex_unlock(&gang.lock);
    }
    return atomic_load_explicit(&gang.is_hungry, memory_order_relaxed);
}

void gang_begin(void)
{
    pthread_mutex_lock(&gang.lock);
    gang.chore = (Task){0};
    pthread_mutex_unlock(&gang.lock);
    begin_nanos = monotonic_nanos();
    begin_cpu_nanos = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
    share_nanos = begin_nanos + flags.ParallelGCDelay * 1000 * (gang.started_helpers ? 1 : FIRST_START_DELAYS);
}

int64_t gang_end(void)
{
    int64_t cpu_nanos = clock_nanos(CLOCK_THREAD_CPUTIME_ID) - begin_cpu_nanos;
    if (gang_is_shared) {
        pthread_mutex_lock(&gang.lock);
        gang_is_shared = gang.cannot_start = false;
        pthread_mutex_unlock(&gang.lock);
        cpu_nanos -= helpers_cpu_nanos;
        helpers_cpu_nanos = 0;
        for (uint32_t i = 0; i < gang.started_helpers; i++)
            helpers_cpu_nanos += clock_nanos(gang.helper_clocks[i]);
        cpu_nanos += helpers_cpu_nanos;
    }
    return MIN(cpu_nanos, monotonic_nanos() - begin_nanos);
}
