/* Everything that a report says, as numbers. Runs of different machines never meet, and failed runs only get counted.
 */
#ifndef KILN_WARMUP_ANALYSIS_H
#define KILN_WARMUP_ANALYSIS_H
#include "tools/warmup/results/results.h"
#include "tools/warmup/stats/stats.h"

/* Times of which each run has one.   name in CSV, heading */
#define FOR_EACH_METRIC(X)                  \
    X(STEADY, "steady", "steady state")     \
    X(OVERALL, "overall", "all iterations") \
    X(FIRST, "first", "first iteration")    \
    X(SET_UP, "set_up", "launch to first")
#define AS_METRIC(name, ...) METRIC_##name,
typedef enum { FOR_EACH_METRIC(AS_METRIC) METRIC_COUNT } Metric;
extern const char *const metric_keys[METRIC_COUNT], *const metric_headings[METRIC_COUNT];

typedef enum { PHASE_BEFORE, PHASE_STEADY, PHASE_NEVER_STEADY, PHASE_COUNT } Phase;
extern const char *const phase_names[PHASE_COUNT];

typedef struct {
    const Run *run;
    Curve curve;
    double metrics[METRIC_COUNT]; /* NaN where it has none */
    double time_to_steady_ns;
} Trial;

typedef struct {
    Estimate speedup; /* the baseline's time over this one's */
    double noise;     /* the baseline's floor */
} Comparison;

typedef struct {
    size_t iterations;
    double p50_ns, p99_ns;
} Latency;

/* One benchmark on one VM on one machine. */
typedef struct {
    const char *vm;
    const Run *example; /* for the versions and flags, which all share */
    GArray *trials;     /* the runs that did not fail */
    size_t failed, shapes[SHAPE_COUNT];
    GArray *values[METRIC_COUNT]; /* the trials', without NaN */
    Estimate means[METRIC_COUNT];
    Estimate steady_iteration, time_to_steady_ns; /* the median, 5th and 95th percentile */
    Latency latency[PHASE_COUNT];
    Comparison comparisons[METRIC_COUNT];
} Series;

/* One benchmark on one machine. */
typedef struct {
    const char *machine, *benchmark;
    GPtrArray *series;
    const Series *baseline; /* NULL if it did not run here */
} Group;

/* One VM against the baseline, over the benchmarks of one machine. */
typedef struct {
    const char *machine, *vm;
    Comparison comparisons[METRIC_COUNT]; /* geometric means, if every benchmark has a ratio */
    size_t benchmarks;
} Overall;

typedef struct {
    GPtrArray *groups, *overalls, *failures;
    GPtrArray *vms;   /* names, in order of appearance */
    GPtrArray *notes; /* what a reader must know */
    const char *baseline;
    bool several_machines;
    Method method;
} Analysis;

#define EACH(type, item, array)                                               \
    for (guint item##_index = 0; item##_index < (array)->len; item##_index++) \
        for (type *item = (array)->pdata[item##_index]; item; item = NULL)
#define EACH_TRIAL(trial, series)                        \
    for (Trial *trial = (Trial *)(series)->trials->data; \
         trial < (Trial *)(series)->trials->data + (series)->trials->len; trial++)

Analysis analyse(GPtrArray *runs, const Method *method, const char *baseline); /* the baseline may be NULL */
void analysis_group_runs(Analysis *analysis, GPtrArray *runs, const char *baseline);
void analysis_note(Analysis *analysis, const char *format, ...) G_GNUC_PRINTF(2, 3); /* once, however often asked */

char *group_title(const Analysis *analysis, const Group *group);

typedef enum { VERDICT_UNKNOWN, VERDICT_NONE, VERDICT_FASTER, VERDICT_SLOWER } Verdict;
extern const char *const verdict_names[];
Verdict comparison_verdict(const Comparison *comparison);
const char *series_class(const Series *series);
const Trial *series_median_trial(const Series *series); /* by overall time */
#endif
