/* A parking lot, after Pizlo's "Locking in WebKit". An object that has waiters cannot move, so its address finds them.
 *
 * While threads queue to enter a monitor, either its parked bit is set, or one thread that has been woken will set it
 * again. So one waiter at a time competes for the lock, and meanwhile its holder unlocks by the fast path.
 *
 * Unmounted virtual threads have a queue of their own, and an unlock wakes one waiter from each: a virtual thread may
 * find no carrier to run on until the blocked platform threads have gone on.
 *
 * Compiled code unlocks by a plain store and then reads the parked bit, with no fence in between. So a thread that sets
 * that bit without holding the lock fences all threads, and then looks whether it has been missed.
 *
 * Queues and object headers are touched only in the running state, and no safepoint is reached under a bucket's lock.
 */
#include "vm/thread/monitor_queues.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

#include "vm/continuation/virtual_thread.h"
#include "vm/thread/monitor.h"
#include "vm/thread/remote_fence.h"

enum { BUCKET_COUNT = 1024 };
enum { SHORTEST_PAUSE_NANOS = 32, LONGEST_PAUSE_NANOS = 8192, RAPID_LOCK_NANOS = 500 };

typedef TAILQ_HEAD(, Waiter) WaiterQueue;

/* Of one object, for as long as it has waiters. */
typedef struct Queues {
    const Object *object;
    struct Queues *next_in_chain;
    WaiterQueue entering, entering_unmounted, waiting;
} Queues;

/* A hash table of its own, as a million virtual threads may each wait on another object. */
typedef struct {
    pthread_mutex_t mutex; /* a zeroed one is valid on Linux */
    Queues **chains;
    uint32_t chain_count; /* 0 or a power of 2 */
    _Atomic uint32_t object_count;
} __attribute__((aligned(64))) Bucket;

static Bucket buckets[BUCKET_COUNT];

static uint32_t hash_of(const Object *object)
{
    return (uint32_t)((uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static Bucket *bucket_of(const Object *object)
{
    return &buckets[hash_of(object) % BUCKET_COUNT];
}

/* Where its queues are linked, or would be. */
static Queues **link_of(const Object *object)
{
    Bucket *bucket = bucket_of(object);
    Queues **link = &bucket->chains[hash_of(object) / BUCKET_COUNT & (bucket->chain_count - 1)];
    while (*link && (*link)->object != object)
        link = &(*link)->next_in_chain;
    return link;
}

static void grow(Bucket *bucket)
{
    Queues **old = bucket->chains;
    uint32_t old_count = bucket->chain_count;
    bucket->chain_count = MAX(2 * old_count, 2);
    bucket->chains = checked_calloc(bucket->chain_count, sizeof(Queues *));
    for (uint32_t i = 0; i < old_count; i++) {
        for (Queues *queues; (queues = old[i]);) {
            old[i] = queues->next_in_chain;
            queues->next_in_chain = NULL;
            *link_of(queues->object) = queues;
        }
    }
    free(old);
}

static void count_objects(Bucket *bucket, uint32_t change)
{
    atomic_store_explicit(&bucket->object_count, bucket->object_count + change, memory_order_relaxed);
}

static Queues *lock_queues(const Object *object)
{
    Bucket *bucket = bucket_of(object);
    pthread_mutex_lock(&bucket->mutex);
    if (bucket->object_count == bucket->chain_count)
        grow(bucket);
    Queues **link = link_of(object);
    if (!*link) {
        Queues *queues = *link = checked_realloc(NULL, sizeof *queues);
        *queues = (Queues){.object = object};
        TAILQ_INIT(&queues->entering);
        TAILQ_INIT(&queues->entering_unmounted);
        TAILQ_INIT(&queues->waiting);
        count_objects(bucket, 1);
    }
    return *link;
}

static void unlock_queues(Queues *queues)
{
    Bucket *bucket = bucket_of(queues->object);
    if (TAILQ_EMPTY(&queues->entering) && TAILQ_EMPTY(&queues->entering_unmounted) && TAILQ_EMPTY(&queues->waiting)) {
        *link_of(queues->object) = queues->next_in_chain;
        count_objects(bucket, (uint32_t)-1);
        free(queues);
    }
    pthread_mutex_unlock(&bucket->mutex);
}

static void enqueue(WaiterQueue *queue, Waiter *waiter, WaiterState state)
{
    atomic_store_explicit(&waiter->state, state, memory_order_release);
    TAILQ_INSERT_TAIL(queue, waiter, link);
}

static void enqueue_to_enter(Queues *queues, Waiter *waiter)
{
    enqueue(waiter->virtual_thread ? &queues->entering_unmounted : &queues->entering, waiter, AWAITING_UNLOCK);
}

typedef struct {
    Object *object;
    uint32_t bits;
} Claim;

static bool try_to_acquire(void *argument)
{
    const Claim *claim = argument;
    uint32_t status = atomic_load_explicit(&claim->object->status, memory_order_relaxed);
    return !(status & STATUS_LOCKED) &&
           atomic_compare_exchange_strong(&claim->object->status, &status, status | claim->bits);
}

/* When this thread's last spin ended, and its lock credit then. */
static _Thread_local struct {
    int64_t nanos;
    int32_t credit;
} turn __attribute__((tls_model("initial-exec")));

/* A credit that has been renewed meanwhile spoils only this one guess. */
static bool locks_rapidly(const Thread *t)
{
    return monotonic_nanos() - turn.nanos < ((int64_t)turn.credit - t->lock_credit) * RAPID_LOCK_NANOS;
}

/* Threads that want a lock all the time get more done if each has it for a long turn, with its data in the cache. So a
 * spin starts from the pause that ended the last one, and pauses grow if the lock is often found held. For those that
 * work between their locks, a pause is only time lost. */
bool monitor_spin_to_acquire(Thread *t, Object *object, uint32_t extra_bits)
{
    while (!lock_credit_spend(t))
        lock_credit_renew(t);
    Claim claim = {object, STATUS_LOCKED | extra_bits};
    if (try_to_acquire(&claim))
        return true;
    bool is_rapid = locks_rapidly(t);
    Spin spin = {try_to_acquire, &claim, is_rapid ? MAX(t->lock_pause_nanos * 3 / 4, SHORTEST_PAUSE_NANOS) : 0,
                 is_rapid ? LONGEST_PAUSE_NANOS : 0, .awaits_running_thread = true};
    bool has_lock = spin_wait(&t->lock_spins, &spin);
    if (is_rapid)
        t->lock_pause_nanos = has_lock ? spin.pause_nanos : 0;
    turn.nanos = monotonic_nanos();
    turn.credit = t->lock_credit;
    return has_lock;
}

void waiter_enqueue_if_locked(Thread *t, Waiter *waiter)
{
    Object *object = waiter->object;
    Queues *queues = lock_queues(object);
    uint32_t status = object->status;
    while (status & STATUS_LOCKED && !atomic_compare_exchange_weak(&object->status, &status, status | STATUS_PARKED))
        continue;
    if (status & STATUS_LOCKED)
        enqueue_to_enter(queues, waiter);
    unlock_queues(queues);
    if (status & STATUS_LOCKED && !(status & STATUS_PARKED)) {
        fence_all_threads(t);
        if (!(object->status & STATUS_LOCKED))
            monitor_wake_heirs(t, object);
    }
}

/* Returns a copy, as the waiter may be gone as soon as it is marked. It is all zero if there was none. */
static Waiter take_heir(WaiterQueue *queue)
{
    Waiter *heir = TAILQ_FIRST(queue);
    if (!heir)
        return (Waiter){0};
    Waiter copy = {.virtual_thread = heir->virtual_thread, .thread = heir->thread};
    TAILQ_REMOVE(queue, heir, link);
    heir->others_are_queued = !TAILQ_EMPTY(queue);
    heir->state = WOKEN;
    return copy;
}

Object *waiters_choose_heirs(Object *object)
{
    if (!(atomic_fetch_and(&object->status, ~STATUS_PARKED) & STATUS_PARKED))
        return NULL;
    Queues *queues = lock_queues(object);
    Thread *thread = take_heir(&queues->entering).thread;
    Object *virtual_thread = take_heir(&queues->entering_unmounted).virtual_thread;
    unlock_queues(queues);
    if (thread)
        wakeup_signal(&thread->wakeup);
    return virtual_thread;
}

void monitor_wake_heirs(UNUSED Thread *t, Object *object)
{
    Object *virtual_thread = waiters_choose_heirs(object);
    if (virtual_thread)
        virtual_thread_unblock(virtual_thread);
}

void waiter_join_wait_set(Waiter *waiter)
{
    Queues *queues = lock_queues(waiter->object);
    enqueue(&queues->waiting, waiter, AWAITING_NOTIFY);
    unlock_queues(queues);
}

bool waiter_leave_wait_set(Waiter *waiter)
{
    if (waiter->state != AWAITING_NOTIFY)
        return false;
    Queues *queues = lock_queues(waiter->object);
    bool is_waiting = waiter->state == AWAITING_NOTIFY;
    if (is_waiting) {
        TAILQ_REMOVE(&queues->waiting, waiter, link);
        waiter->state = WOKEN;
    }
    unlock_queues(queues);
    return is_waiting;
}

/* A notified thread only changes queues: there is nothing for it to do until the lock is free. */
void waiters_notify(Object *object, bool all)
{
    /* Whoever waits was counted while it held the lock that this thread holds now. */
    if (!atomic_load_explicit(&bucket_of(object)->object_count, memory_order_relaxed))
        return;
    Queues *queues = lock_queues(object);
    Waiter *waiter = TAILQ_FIRST(&queues->waiting);
    if (waiter)
        atomic_fetch_or(&object->status, STATUS_PARKED);
    for (; waiter; waiter = all ? TAILQ_FIRST(&queues->waiting) : NULL) {
        TAILQ_REMOVE(&queues->waiting, waiter, link);
        if (waiter->virtual_thread) {
            virtual_thread_notify(waiter->virtual_thread);
        } else {
            waiter->thread->blocked_count++;
            thread_set_status(waiter->thread->carrier_thread, JAVA_THREAD_BLOCKED);
        }
        enqueue_to_enter(queues, waiter);
    }
    unlock_queues(queues);
}
