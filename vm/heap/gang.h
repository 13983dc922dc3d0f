/* The workers of a collection: the thread that collects, which is worker 0, and helpers that take tasks from it.
 *
 * A pause begins with worker 0 alone, and calls for help only once it has lasted a while. Nobody waits for a helper
 * that has no task, so one that wakes late, or cannot be started, costs nothing. */
#ifndef KILN_GANG_H
#define KILN_GANG_H
#include <time.h>

#include "vm/thread/futex.h"

enum { MOST_WORKERS = 256 };
#define OWN_CACHE_LINES __attribute__((aligned(128))) /* for what one worker writes often */

/* False for as long as worker 0 is alone in this pause. Only its own calls of the functions below change that. */
extern bool gang_is_shared;

uint32_t gang_size(void); /* workers are numbered below this */
void gang_begin(void);
int64_t gang_end(void); /* returns how long the pause would have been on a machine with nothing else to do, at most */

typedef void Work(uint32_t worker, uintptr_t from, uintptr_t to);
/* Queues a range, which workers take `grain` at a time; all at once if that is 0. Work may add more. */
void gang_add(Work *work, uintptr_t from, uintptr_t to, uintptr_t grain);
void gang_finish(void);     /* worker 0 joins in, until all that has been added is done */
bool gang_wants_work(void); /* long work asks every few microseconds, and then adds a part of itself */

/* For a helper to do between this pause and the next, if there is one and it gets to it. */
void gang_leave_chore(Work *work, uintptr_t from, uintptr_t to, uintptr_t grain);

static inline void gang_run(Work *work, uintptr_t from, uintptr_t to, uintptr_t grain)
{
    gang_add(work, from, to, grain);
    gang_finish();
}

static inline int64_t clock_nanos(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

/* Returns the word as it was. */
static inline uint64_t gang_set_bits(uint64_t *word, uint64_t bits)
{
    uint64_t before = __atomic_load_n(word, __ATOMIC_RELAXED);
    if (!gang_is_shared) {
        *word = before | bits;
        return before;
    }
    while (!__atomic_compare_exchange_n(word, &before, before | bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return before;
}
#endif
