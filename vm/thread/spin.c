#include "vm/thread/spin.h"

#include <sched.h>
#include <sys/param.h>

#include "vm/thread/futex.h"

enum {
    SPIN_NANOS = 60000,
    TOKEN_SPIN_NANOS = 1000, /* in place of one that is skipped */
    MOST_FAILURES = 7,       /* after n of them, one wait in 2^n spins */
    LONG_YIELD_NANOS = 500000,
    PENALTY_FACTOR = 32,
    LONGEST_PENALTY_NANOS = 200 * NANOS_PER_MILLI,
};

static _Atomic int64_t crowded_until;

static bool is_crowded(int64_t now)
{
    return now < atomic_load_explicit(&crowded_until, memory_order_relaxed);
}

/* The thread that is awaited may be ready to run and lack a processor, so a spinner offers its own. But one that
 * yields to a thread that computes loses a whole time slice, which a signal does not shorten. For a while after that
 * the processors count as crowded, and nobody yields. */
int64_t spin_once(int64_t start, int64_t now)
{
    if (now - start < TOKEN_SPIN_NANOS || is_crowded(now)) {
        spin_pause();
        return monotonic_nanos();
    }
    sched_yield();
    int64_t back = monotonic_nanos();
    if (back - now > LONG_YIELD_NANOS)
        crowded_until = back + MIN((back - now) * PENALTY_FACTOR, LONGEST_PENALTY_NANOS);
    return back;
}

static bool spin_for(Spin *spin, int64_t start, int64_t end)
{
    for (int64_t now = start; now < end;) {
        int64_t next = MIN(now + spin->pause_nanos, end);
        do
            now = spin_once(start, now);
        while (now < next);
        if (spin->has_ended(spin->argument))
            return true;
        spin->pause_nanos = MIN(2 * spin->pause_nanos, spin->longest_pause_nanos);
    }
    return false;
}

bool spin_wait(SpinHistory *history, Spin *spin)
{
    int64_t start = monotonic_nanos();
    if (is_crowded(start) && !spin->awaits_running_thread)
        return spin_for(spin, start, start + TOKEN_SPIN_NANOS);
    bool is_skipped = history->skips_left > 0;
    bool has_ended = spin_for(spin, start, start + (is_skipped ? TOKEN_SPIN_NANOS : SPIN_NANOS));
    if (has_ended) {
        history->failures /= 2;
        history->skips_left /= 2;
    } else if (is_skipped) {
        history->skips_left--;
    } else {
        history->skips_left = (uint8_t)((1 << history->failures) - 1);
        history->failures = MIN(history->failures + 1, MOST_FAILURES);
    }
    return has_ended;
}
