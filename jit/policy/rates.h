/* How often a waiting method does what, as averages that forget with time. */
#ifndef KILN_RATES_H
#define KILN_RATES_H
#include "vm/base/base.h"

/* What a method has done since profiling began, or in some other time. */
typedef struct {
    uint64_t calls, iterations, failed_guards;
} Activity;

Activity activity_since(Activity now, Activity before);

typedef struct {
    double calls, iterations, failed_guards; /* per second */
    int64_t steady_nanos;                    /* for how long the method has had the code that it has now */
} Rates;

Rates rates_estimate(Activity done, int64_t counted_nanos, int64_t steady_nanos);
void rates_add(Rates *rates, Activity done, int64_t passed_nanos);
void rates_discount(Rates *rates, double share); /* new code takes over all but this share of the work */
#endif
