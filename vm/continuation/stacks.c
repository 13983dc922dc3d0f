/* Frames hold absolute addresses, so a continuation keeps one slice of address space for life. Its two stacks start
 * from the same point and grow apart, so that what is in use is one range, and often within one page.
 *
 * Only so many slices are resident. Beyond that, one that has not run lately is frozen: that range is copied to a
 * buffer of its size, where walks and the collector find it by JavaStack.displacement, and the pages go back. */
#include "vm/continuation/stacks.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "vm/interp/frame.h"

enum {
    RESIDENT_SLICES = 2048,
    EVICTION_TRIES = 8,
    SLAB_SLICES = 256,
    MOST_SLABS = 1 << 17,
    LARGEST_STACK_BYTES = 16 << 20, /* a larger -Xss would use up the address space */
    PAGE_TABLE_SPAN_BYTES = 2 << 20,
    HALF_PAGE_BYTES = 2 << 10,
};

typedef struct {
    char *slices;
    Continuation records[SLAB_SLICES];
} Slab;

static pthread_mutex_t pool_mutex = PTHREAD_MUTEX_INITIALIZER;
static Slab *slabs[MOST_SLABS];
static uint32_t record_count, resident_count;
static Continuation *free_records;
static Continuation *oldest_resident, **resident_end = &oldest_resident;

static size_t stack_bytes(void)
{
    return MIN(usable_stack_bytes(0), LARGEST_STACK_BYTES);
}

static size_t native_bytes(void)
{
    return stack_bytes() + NATIVE_RESERVE_BYTES + HALF_PAGE_BYTES;
}

/* A slice shares no page table with its neighbours, so that mapping it anew frees its tables too. */
static size_t slice_bytes(void)
{
    return ALIGN_UP(native_bytes() + slot_mapping_bytes(stack_bytes()), PAGE_TABLE_SPAN_BYTES);
}

static char *slice_of(const Continuation *c)
{
    return slabs[c->number / SLAB_SLICES]->slices + c->number % SLAB_SLICES * slice_bytes();
}

Continuation *continuation_at(uint32_t number)
{
    return &slabs[number / SLAB_SLICES]->records[number % SLAB_SLICES];
}

Continuation *continuation_after(const Continuation *c)
{
    for (uint32_t number = c ? c->number + 1 : 0; number < record_count; number++)
        if (continuation_at(number)->state != CONTINUATION_FREE)
            return continuation_at(number);
    return NULL;
}

static bool try_claim(Continuation *c)
{
    return !atomic_flag_test_and_set_explicit(&c->claim, memory_order_acquire);
}

void continuation_claim(Continuation *c)
{
    while (!try_claim(c))
        sched_yield();
}

void continuation_release(Continuation *c)
{
    atomic_flag_clear_explicit(&c->claim, memory_order_release);
}

/* Not memcpy, in which a sanitizer would object to reading whole frames. */
__attribute__((no_sanitize("address"))) static void copy_words(void *to, const void *from, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes / sizeof(uintptr_t); i++)
        ((uintptr_t *)to)[i] = ((const volatile uintptr_t *)from)[i];
}

static void freeze(Continuation *c)
{
    c->frozen_bytes = (uint32_t)((char *)stack_slot_top(&c->stack) - (char *)c->sp);
    char *copy = checked_realloc(NULL, c->frozen_bytes);
    copy_words(copy, c->sp, c->frozen_bytes);
    c->stack.displacement = (uintptr_t)copy - (uintptr_t)c->sp;
}

static void drop_frozen_copy(Continuation *c)
{
    if (c->stack.displacement)
        free(stack_locate(&c->stack, c->sp));
    c->stack.displacement = 0;
}

static void evict(Continuation *c)
{
    if (c->state == CONTINUATION_SUSPENDED)
        freeze(c);
    if (!map_stack_memory(slice_of(c), slice_bytes()))
        madvise(slice_of(c), slice_bytes(), MADV_DONTNEED);
    c->is_resident = false;
}

static void append_resident(Continuation *c)
{
    c->next_resident = NULL;
    *resident_end = c;
    resident_end = &c->next_resident;
}

/* The second-chance policy, under which resuming a resident continuation takes no shared lock. */
static Continuation *claim_victim(void)
{
    for (uint32_t tries = 0; resident_count > RESIDENT_SLICES; tries++) {
        Continuation *c = oldest_resident;
        oldest_resident = c->next_resident;
        if (try_claim(c)) {
            if (c->state != CONTINUATION_MOUNTED && (!c->was_resumed || tries >= EVICTION_TRIES)) {
                resident_count--;
                return c;
            }
            c->was_resumed = false;
            continuation_release(c);
        }
        append_resident(c);
        if (tries > resident_count)
            break;
    }
    return NULL;
}

static void admit(Continuation *c)
{
    pthread_mutex_lock(&pool_mutex);
    append_resident(c);
    resident_count++;
    Continuation *victim = claim_victim();
    pthread_mutex_unlock(&pool_mutex);
    if (victim) {
        evict(victim);
        continuation_release(victim);
    }
}

void stacks_resume(Continuation *c)
{
    continuation_claim(c);
    bool was_resident = c->was_resumed = c->is_resident;
    c->is_resident = true;
    c->state = CONTINUATION_MOUNTED;
    continuation_release(c);
    if (was_resident)
        return;
    admit(c);
    if (c->stack.displacement)
        copy_words(c->sp, stack_locate(&c->stack, c->sp), c->frozen_bytes);
    drop_frozen_copy(c);
}

static void set_state(Continuation *c, ContinuationState state)
{
    continuation_claim(c);
    c->state = state;
    continuation_release(c);
}

void stacks_suspend(Continuation *c)
{
    set_state(c, CONTINUATION_SUSPENDED);
}

static Continuation *new_record(void)
{
    if (record_count % SLAB_SLICES == 0) {
        char *memory = record_count / SLAB_SLICES < MOST_SLABS
                           ? map_stack_memory(NULL, SLAB_SLICES * slice_bytes() + PAGE_TABLE_SPAN_BYTES)
                           : NULL;
        if (!memory)
            return NULL;
        Slab *slab = slabs[record_count / SLAB_SLICES] = checked_calloc(1, sizeof *slab);
        slab->slices = (char *)ALIGN_UP((uintptr_t)memory, PAGE_TABLE_SPAN_BYTES);
    }
    Continuation *c = continuation_at(record_count);
    c->number = record_count++;
    return c;
}

Continuation *stacks_take(void)
{
    pthread_mutex_lock(&pool_mutex);
    Continuation *c = free_records;
    if (c)
        free_records = c->next_free;
    else
        c = new_record();
    pthread_mutex_unlock(&pool_mutex);
    if (!c)
        return NULL;
    stacks_resume(c);
    char *start = slice_of(c) + native_bytes();
    c->stack = java_stack_new((Value *)start, stack_bytes());
    c->sp = c->stack.native_base = start;
    stack_set_native_limits(&c->stack, start, stack_bytes());
    return c;
}

void stacks_give_back(Continuation *c)
{
    set_state(c, CONTINUATION_FREE);
    drop_frozen_copy(c);
    java_stack_free_locks(&c->stack);
    pthread_mutex_lock(&pool_mutex);
    c->next_free = free_records;
    free_records = c;
    pthread_mutex_unlock(&pool_mutex);
}
