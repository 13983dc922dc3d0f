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

static _Atomic int64_t no_yields_until;

/* The thread that is awaited may be ready to run and lack a processor, so a spinner offers its own. But one that
 * yields to a thread that computes loses a whole time slice, which a signal does not shorten. That stops all yields for
 * a while. */
int64_t spin_once(int64_t start, int64_t now)
{
    if (now - start < TOKEN_SPIN_NANOS || now < atomic_load_explicit(&no_yields_until, memory_order_relaxed)) {
        spin_pause();
        return monotonic_nanos();
    }
    sched_yield();
    int64_t back = monotonic_nanos();
    if (back - now > LONG_YIELD_NANOS)
        no_yields_until = back + MIN((back - now) * PENALTY_FACTOR, LONGEST_PENALTY_NANOS);
    return back;
}

static bool spin_for(Spin *spin, int64_t nanos)
{
    int64_t start = monotonic_nanos(), now = start, end = start + nanos;
    while (now < end) {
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
    bool is_skipped = history->skips_left > 0;
    bool has_ended = spin_for(spin, is_skipped ? TOKEN_SPIN_NANOS : SPIN_NANOS);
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
