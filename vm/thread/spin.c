#include "vm/thread/spin.h"

#include <sys/param.h>

#include "vm/thread/futex.h"

enum {
    SPIN_NANOS = 60000,
    TOKEN_SPIN_NANOS = 1000, /* in place of one that is skipped */
    MOST_FAILURES = 7,       /* after n of them, one wait in 2^n spins */
};

static bool spin_for(Spin *spin, int64_t nanos)
{
    int64_t now = monotonic_nanos(), end = now + nanos;
    while (now < end) {
        int64_t next = MIN(now + spin->pause_nanos, end);
        do
            spin_pause();
        while ((now = monotonic_nanos()) < next);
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
