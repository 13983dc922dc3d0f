/* The statistics, on plain arrays of nanoseconds. They follow Barrett, Bolz-Tereick, Killick, Mount and Tratt,
 * "Virtual Machine Warmup Blows Hot and Cold", OOPSLA 2017; docs/warmup.md lists where they go further. */
#ifndef KILN_WARMUP_STATS_H
#define KILN_WARMUP_STATS_H
#include "tools/warmup/base/base.h"

double quantile(double *values, size_t count, double share); /* reorders the values; NaN if there are none */

/* Tukey's rule in a sliding window. */
void outliers_mark(const double *times, size_t count, size_t window, bool *is_outlier);

/* The ends (size_t, exclusive, ascending) of the segments that minimise twice the negative log-likelihood of a normal
 * distribution with its own mean and variance in each, plus `penalty` a segment. */
GArray *changepoints_find(const double *values, size_t count, double penalty);

#define FOR_EACH_SHAPE(X)                 \
    X(FLAT, "flat")                       \
    X(WARMUP, "warmup")                   \
    X(SLOWDOWN, "slowdown")               \
    X(NO_STEADY_STATE, "no steady state") \
    X(TOO_SHORT, "too short")
#define AS_SHAPE(name, text) SHAPE_##name,
typedef enum { FOR_EACH_SHAPE(AS_SHAPE) SHAPE_COUNT } Shape;
extern const char *const shape_names[SHAPE_COUNT];

typedef struct {
    double penalty;               /* times the logarithm of the count */
    double delta_ns, delta_share; /* segments are alike within the less of the two; the share is of the fastest */
    double steady_share;          /* of a run, at its end, in which it must be steady */
    size_t window;                /* for outliers; 0 means a tenth of the run, and at most 200 */
} Method;
extern const Method default_method;

typedef struct {
    size_t start, end;     /* iterations, counting outliers */
    double mean, variance; /* without outliers */
} Segment;

typedef struct {
    Shape shape;
    bool *is_outlier;
    GArray *segments;
    size_t steady_start; /* the count, if there is no steady state */
    double steady_ns;    /* the mean from there on, without outliers; or NaN */
} Curve;

Curve curve_classify(const double *times, size_t count, const Method *method);

/* One value from each process run. */
typedef struct {
    const double *values;
    size_t count;
    double power;
} Sample;

typedef struct {
    double value, low, high; /* NaN where there are too few runs to say */
} Estimate;

/* The product of the samples' means, each raised to its power, with a 95% interval. The powers 1 and -1 make a
 * ratio. */
Estimate bootstrap_product(const Sample *samples, size_t count);

/* How far from 1 the ratio between two random halves of the same runs gets, 95% of the time: 0.03 is 3%. */
double noise_floor(const double *values, size_t count);
#endif
