/* The slow paths of monitors: a parking lot, after Pizlo's "Locking in WebKit".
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
#include "vm/thread/monitor.h"

#include "vm/interp/self.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "vm/continuation/virtual_thread.h"
#include "vm/exception/exception.h"
#include "vm/thread/blocking.h"
#include "vm/thread/remote_fence.h"

enum { BUCKET_COUNT = 1024, FIRST_LOCK_CAPACITY = 4 };
enum { SHORTEST_PAUSE_NANOS = 32, LONGEST_PAUSE_NANOS = 8192 };

typedef enum { AWAITING_NOTIFY, AWAITING_UNLOCK, WOKEN } WaiterState;

typedef struct Waiter {
    Object *object;
    Object *virtual_thread; /* if it unmounts */
    Thread *thread;         /* if it does not */
    _Atomic WaiterState state;
    bool others_are_queued; /* as of being woken */
    TAILQ_ENTRY(Waiter) link;
} Waiter;

typedef TAILQ_HEAD(, Waiter) WaiterQueue;

typedef struct {
    pthread_mutex_t mutex;
    WaiterQueue entering, entering_unmounted, waiting;
} Bucket;

static Bucket buckets[BUCKET_COUNT]; /* a zeroed mutex is a valid one on Linux */

static Bucket *lock_bucket(Thread *t, Object *object)
{
    Bucket *bucket = &buckets[(uint32_t)object_identity_hash(t, object) % BUCKET_COUNT];
    pthread_mutex_lock(&bucket->mutex);
    return bucket;
}

static void unlock_bucket(Bucket *bucket)
{
    pthread_mutex_unlock(&bucket->mutex);
}

static void enqueue(WaiterQueue *queue, Waiter *waiter, WaiterState state)
{
    if (TAILQ_EMPTY(queue))
        TAILQ_INIT(queue);
    waiter->state = state;
    TAILQ_INSERT_TAIL(queue, waiter, link);
}

static void enqueue_to_enter(Bucket *bucket, Waiter *waiter)
{
    enqueue(waiter->virtual_thread ? &bucket->entering_unmounted : &bucket->entering, waiter, AWAITING_UNLOCK);
}

/* A waiter's objects stay in place because `local`, on the native stack, refers to them. The queues get a copy if that
 * stack may be frozen. */
static Waiter *open_waiter(Thread *t, Waiter *local)
{
    if (!local->virtual_thread) {
        local->thread = t;
        return local;
    }
    return memcpy(checked_realloc(NULL, sizeof *local), local, sizeof *local);
}

static void close_waiter(Waiter *waiter, const Waiter *local)
{
    if (waiter != local)
        free(waiter);
    __asm__ volatile("" : : "m"(*local));
}

static Waiter *first_for(Waiter *from, const Object *object)
{
    while (from && from->object != object)
        from = TAILQ_NEXT(from, link);
    return from;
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

/* Threads that want a lock all the time get more done if each has it for a long turn, with its data in the cache. So a
 * spin starts from the pause that ended the last one, and pauses grow if the lock is often found held. */
static bool spin_to_acquire(Thread *t, Object *object, uint32_t extra_bits)
{
    while (!lock_credit_spend(t))
        lock_credit_renew(t);
    Claim claim = {object, STATUS_LOCKED | extra_bits};
    if (try_to_acquire(&claim))
        return true;
    Spin spin = {try_to_acquire, &claim, MAX(t->lock_pause_nanos * 3 / 4, SHORTEST_PAUSE_NANOS), LONGEST_PAUSE_NANOS};
    bool has_lock = spin_wait(&t->lock_spins, &spin);
    t->lock_pause_nanos = has_lock ? spin.pause_nanos : 0;
    return has_lock;
}

static void enqueue_if_locked(Thread *t, Waiter *waiter)
{
    Object *object = waiter->object;
    Bucket *bucket = lock_bucket(t, object);
    uint32_t status = object->status;
    while (status & STATUS_LOCKED && !atomic_compare_exchange_weak(&object->status, &status, status | STATUS_PARKED))
        continue;
    if (status & STATUS_LOCKED)
        enqueue_to_enter(bucket, waiter);
    unlock_bucket(bucket);
    if (status & STATUS_LOCKED && !(status & STATUS_PARKED)) {
        fence_all_threads(t);
        if (!(object->status & STATUS_LOCKED))
            monitor_wake_heirs(t, object);
    }
}

/* Sets the locked bit, and leaves the lock stack alone. The waiter may be queued to enter already. */
static Thread *acquire(Thread *t, Waiter *waiter)
{
    t->blocked_on = waiter->object;
    if (!waiter->virtual_thread)
        thread_set_status(t->carrier_thread, JAVA_THREAD_BLOCKED);
    for (;;) {
        while (waiter->state != WOKEN) {
            if (waiter->virtual_thread)
                t = virtual_thread_block(t);
            else
                wakeup_await(t, &t->wakeup, NO_DEADLINE);
        }
        if (spin_to_acquire(t, waiter->object, waiter->others_are_queued ? STATUS_PARKED : 0))
            break;
        enqueue_if_locked(t, waiter);
    }
    t->blocked_on = NULL;
    thread_set_status(t->carrier_thread, JAVA_THREAD_RUNNABLE);
    return t;
}

/* Returns a copy, as the waiter may be gone as soon as it is marked. It is all zero if there was none. */
static Waiter take_heir(WaiterQueue *queue, const Object *object)
{
    Waiter *heir = first_for(TAILQ_FIRST(queue), object);
    if (!heir)
        return (Waiter){0};
    Waiter copy = {.virtual_thread = heir->virtual_thread, .thread = heir->thread};
    heir->others_are_queued = first_for(TAILQ_NEXT(heir, link), object) != NULL;
    TAILQ_REMOVE(queue, heir, link);
    heir->state = WOKEN;
    return copy;
}

void monitor_wake_heirs(Thread *t, Object *object)
{
    if (!(atomic_fetch_and(&object->status, ~STATUS_PARKED) & STATUS_PARKED))
        return;
    Bucket *bucket = lock_bucket(t, object);
    Thread *thread = take_heir(&bucket->entering, object).thread;
    Object *virtual_thread = take_heir(&bucket->entering_unmounted, object).virtual_thread;
    unlock_bucket(bucket);
    if (thread)
        wakeup_signal(&thread->wakeup);
    if (virtual_thread)
        virtual_thread_unblock(virtual_thread);
}

static void release(Thread *t, Object *object)
{
    if (atomic_fetch_and(&object->status, ~STATUS_LOCKED) & STATUS_PARKED)
        monitor_wake_heirs(t, object);
}

/* The thread's newest entry for the object, or NULL. */
static uintptr_t *find_entry(const JavaStack *stack, const Object *object)
{
    if (!(atomic_load_explicit(&object->status, memory_order_relaxed) & STATUS_LOCKED))
        return NULL;
    for (uintptr_t *entry = stack->locks_top; entry-- > stack->locks_base;)
        if (lock_entry_object(*entry) == object)
            return entry;
    return NULL;
}

bool stack_has_lock(const JavaStack *stack, const Object *object)
{
    return find_entry(stack, object) != NULL;
}

bool monitor_is_held(const Thread *t, const Object *object)
{
    return stack_has_lock(&t->stack, object);
}

static uintptr_t *require_entry(Thread *t, const Object *object)
{
    uintptr_t *entry = find_entry(&t->stack, object);
    if (!entry)
        throw_new(t, JAVA_LANG("IllegalMonitorStateException"), "current thread is not owner");
    return entry;
}

static void grow_lock_stack(JavaStack *stack)
{
    size_t count = (size_t)(stack->locks_top - stack->locks_base);
    size_t capacity = count ? 2 * count : FIRST_LOCK_CAPACITY;
    uintptr_t *memory = checked_realloc(count ? stack->locks_base - 1 : NULL, (capacity + 1) * sizeof *memory);
    memory[0] = 0;
    stack->locks_base = memory + 1;
    stack->locks_top = stack->locks_base + count;
    stack->locks_end = stack->locks_base + capacity;
}

static void push_entry(JavaStack *stack, const Object *object, bool is_nested)
{
    if (stack->locks_top == stack->locks_end)
        grow_lock_stack(stack);
    *stack->locks_top++ = (uintptr_t)object | (is_nested ? LOCK_ENTRY_NESTED : 0);
}

/* Returns whether it was nested. */
static bool remove_entry(JavaStack *stack, uintptr_t *entry)
{
    bool is_nested = *entry & LOCK_ENTRY_NESTED;
    if (--stack->locks_top != entry)
        memmove(entry, entry + 1, (size_t)(stack->locks_top - entry) * sizeof *entry);
    return is_nested;
}

void monitor_push_entry(Thread *t, Object *object, uint32_t byte)
{
    push_entry(&t->stack, object, byte & STATUS_LOCKED_IN_BYTE);
}

/* If a callee has unlocked the object, against the rules of structured locking, there is nothing left to unlock. */
uint32_t monitor_pull_entry(Thread *t, Object *object)
{
    uintptr_t *entry = find_entry(&t->stack, object);
    if (!entry || remove_entry(&t->stack, entry))
        return STATUS_LOCKED_IN_BYTE;
    return (object->status & ~STATUS_LOCKED) >> STATUS_LOCK_BYTE_SHIFT;
}

static Thread *enter(Thread *t, Object *object, bool may_unmount)
{
    bool is_nested = monitor_is_held(t, object);
    if (!is_nested && !spin_to_acquire(t, object, 0)) {
        Waiter local = {object, may_unmount ? virtual_thread_unmountable(t) : NULL, .state = WOKEN};
        Waiter *waiter = open_waiter(t, &local);
        t->blocked_count += !waiter->virtual_thread;
        enqueue_if_locked(t, waiter);
        t = acquire(t, waiter);
        close_waiter(waiter, &local);
    }
    push_entry(&t->stack, object, is_nested);
    return t;
}

void monitor_enter_unshared(Thread *t, Object *object)
{
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    atomic_store_explicit(&object->status, status | STATUS_LOCKED, memory_order_relaxed);
    push_entry(&t->stack, object, status & STATUS_LOCKED);
}

void monitor_enter(Thread *t, Object *object)
{
    enter(t, object, false);
}

Thread *monitor_enter_from_java(Thread *t, Object *object)
{
    return monitor_try_enter(t, object) ? t : enter(t, object, true);
}

void monitor_exit(Thread *t, Object *object)
{
    uintptr_t *entry = require_entry(t, object);
    if (entry && !remove_entry(&t->stack, entry))
        release(t, object);
}

/* Takes the waiter out of the wait set. False if a notification has done so first. */
static bool abandon_wait(Thread *t, Waiter *waiter)
{
    if (waiter->state != AWAITING_NOTIFY)
        return false;
    Bucket *bucket = lock_bucket(t, waiter->object);
    bool is_waiting = waiter->state == AWAITING_NOTIFY;
    if (is_waiting) {
        TAILQ_REMOVE(&bucket->waiting, waiter, link);
        waiter->state = WOKEN;
    }
    unlock_bucket(bucket);
    return is_waiting;
}

static void await_notification(Thread *t, const Waiter *waiter, int64_t millis)
{
    int64_t deadline = millis ? deadline_after(millis, NANOS_PER_MILLI) : NO_DEADLINE;
    while (waiter->state == AWAITING_NOTIFY && !thread_is_interrupted(t) && wakeup_await(t, &t->wakeup, deadline))
        continue;
}

/* The object's entries stay on the lock stack throughout, which is all it takes to restore nested ones. */
void monitor_wait(Thread *t, Object *object, int64_t millis)
{
    if (!require_entry(t, object) || thread_throw_if_interrupted(t, NULL))
        return;
    Waiter local = {.object = object, .virtual_thread = virtual_thread_unmountable(t)};
    Waiter *waiter = open_waiter(t, &local);
    if (waiter->virtual_thread) {
        virtual_thread_prepare_wait(waiter->virtual_thread);
    } else {
        t->waited_count++;
        thread_set_status(t->carrier_thread, millis ? JAVA_THREAD_TIMED_WAITING : JAVA_THREAD_WAITING);
    }
    Bucket *bucket = lock_bucket(t, object);
    enqueue(&bucket->waiting, waiter, AWAITING_NOTIFY);
    unlock_bucket(bucket);
    t->blocked_on = object;
    release(t, object);

    if (waiter->virtual_thread)
        t = virtual_thread_wait(t, millis);
    else
        await_notification(t, waiter, millis);
    bool was_notified = !abandon_wait(t, waiter);
    t = acquire(t, waiter);
    close_waiter(waiter, &local);
    /* JLS 17.2.4: a notification must not be lost to an interrupt. */
    if (!was_notified)
        thread_throw_if_interrupted(t, NULL);
}

/* A notified thread only changes queues: there is nothing for it to do until the lock is free. */
void monitor_notify(Thread *t, Object *object, bool all)
{
    /* Nobody has ever waited on an object that has no hash. */
    if (!require_entry(t, object) || !status_hash(object->status))
        return;
    Bucket *bucket = lock_bucket(t, object);
    Waiter *waiter = first_for(TAILQ_FIRST(&bucket->waiting), object);
    if (waiter)
        atomic_fetch_or(&object->status, STATUS_PARKED);
    while (waiter) {
        Waiter *next = all ? first_for(TAILQ_NEXT(waiter, link), object) : NULL;
        TAILQ_REMOVE(&bucket->waiting, waiter, link);
        if (waiter->virtual_thread) {
            virtual_thread_notify(waiter->virtual_thread);
        } else {
            waiter->thread->blocked_count++;
            thread_set_status(waiter->thread->carrier_thread, JAVA_THREAD_BLOCKED);
        }
        enqueue_to_enter(bucket, waiter);
        waiter = next;
    }
    unlock_bucket(bucket);
}
