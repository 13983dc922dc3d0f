#include "jit/policy/rates.h"

#include <sys/param.h>

#include "vm/thread/futex.h"

enum {
    SETTLING_NANOS = NANOS_PER_SECOND / 20, /* a rate measured over less time than this says little */
    MEMORY_NANOS = NANOS_PER_SECOND / 4,
};

/* Threads that race on a countdown can set a count back a little. */
Activity activity_since(Activity now, Activity before)
{
    return (Activity){now.calls - MIN(before.calls, now.calls), now.iterations - MIN(before.iterations, now.iterations),
                      now.failed_guards - before.failed_guards};
}

static int64_t memory_nanos(const Rates *rates)
{
    return MIN(rates->steady_nanos + SETTLING_NANOS, MEMORY_NANOS);
}

static void blend(Rates *rates, int64_t old_nanos, Activity done, int64_t new_nanos)
{
    double span = (double)(old_nanos + new_nanos), kept = (double)old_nanos / span, scale = NANOS_PER_SECOND / span;
    rates->calls = rates->calls * kept + (double)done.calls * scale;
    rates->iterations = rates->iterations * kept + (double)done.iterations * scale;
    rates->failed_guards = rates->failed_guards * kept + (double)done.failed_guards * scale;
}

/* They are over as long a time as those of older requests, or each phase of a program would outrank the last. */
Rates rates_estimate(Activity done, int64_t counted_nanos, int64_t steady_nanos)
{
    Rates rates = {.steady_nanos = steady_nanos};
    blend(&rates, 0, done, MAX(counted_nanos, memory_nanos(&rates)));
    return rates;
}

void rates_add(Rates *rates, Activity done, int64_t passed_nanos)
{
    blend(rates, memory_nanos(rates), done, passed_nanos);
    rates->steady_nanos += passed_nanos;
}

void rates_discount(Rates *rates, double share)
{
    *rates = (Rates){rates->calls * share, rates->iterations * share, rates->failed_guards, .steady_nanos = 0};
}
