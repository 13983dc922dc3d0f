#include "vm/continuation/records.h"

#include <pthread.h>
#include <sched.h>

enum { SLAB_RECORDS = 1024, MOST_SLABS = 1 << 17 };

static pthread_mutex_t records_mutex = PTHREAD_MUTEX_INITIALIZER;
static Continuation *slabs[MOST_SLABS];
static uint32_t record_count;
static Continuation *free_records;

Continuation *continuation_at(uint32_t number)
{
    return &slabs[number / SLAB_RECORDS][number % SLAB_RECORDS];
}

Continuation *continuation_after(const Continuation *c)
{
    for (uint32_t number = c ? c->number + 1 : 0; number < record_count; number++)
        if (continuation_at(number)->state != CONTINUATION_FREE)
            return continuation_at(number);
    return NULL;
}

void continuation_claim(Continuation *c)
{
    while (atomic_flag_test_and_set_explicit(&c->claim, memory_order_acquire))
        sched_yield();
}

void continuation_release(Continuation *c)
{
    atomic_flag_clear_explicit(&c->claim, memory_order_release);
}

static Continuation *new_record(void)
{
    if (record_count / SLAB_RECORDS == MOST_SLABS)
        return NULL;
    if (record_count % SLAB_RECORDS == 0)
        slabs[record_count / SLAB_RECORDS] = checked_calloc(SLAB_RECORDS, sizeof(Continuation));
    Continuation *c = continuation_at(record_count);
    c->number = record_count++;
    return c;
}

Continuation *record_take(void)
{
    pthread_mutex_lock(&records_mutex);
    Continuation *c = free_records;
    if (c) {
        free_records = c->next_free;
        c->next_free = NULL;
    } else {
        c = new_record();
    }
    pthread_mutex_unlock(&records_mutex);
    return c;
}

void record_give_back(Continuation *c)
{
    pthread_mutex_lock(&records_mutex);
    c->next_free = free_records;
    free_records = c;
    pthread_mutex_unlock(&records_mutex);
}
