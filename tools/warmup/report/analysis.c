#include "tools/warmup/report/analysis.h"

#include <gsl/gsl_statistics.h>
#include <math.h>

#define AS_METRIC_KEY(name, key, heading) [METRIC_##name] = key,
#define AS_METRIC_HEADING(name, key, heading) [METRIC_##name] = heading,
const char *const metric_keys[METRIC_COUNT] = {FOR_EACH_METRIC(AS_METRIC_KEY)};
const char *const metric_headings[METRIC_COUNT] = {FOR_EACH_METRIC(AS_METRIC_HEADING)};
const char *const phase_names[PHASE_COUNT] = {
    [PHASE_BEFORE] = "before steady", [PHASE_STEADY] = "steady", [PHASE_NEVER_STEADY] = "never steady"};
const char *const verdict_names[] = {[VERDICT_UNKNOWN] = "too few runs",
                                     [VERDICT_NONE] = "none",
                                     [VERDICT_FASTER] = "faster",
                                     [VERDICT_SLOWER] = "slower"};

static GArray *doubles_new(void)
{
    return g_array_new(false, false, sizeof(double));
}

static void add_if_known(GArray *values, double value)
{
    if (!isnan(value))
        g_array_append_val(values, value);
}

static double quantile_of(GArray *values, double share)
{
    return quantile((double *)values->data, values->len, share);
}

static Estimate spread_of(GArray *values)
{
    return (Estimate){quantile_of(values, 0.5), quantile_of(values, 0.05), quantile_of(values, 0.95)};
}

static Sample sample_of(const Series *series, Metric metric, double power)
{
    return (Sample){(const double *)series->values[metric]->data, series->values[metric]->len, power};
}

static void measure_trial(Trial *trial, const Method *method, size_t common_count)
{
    const Run *run = trial->run;
    const double *times = run->columns[COLUMN_WALL], *starts = run->columns[COLUMN_START];
    trial->curve = curve_classify(times, run->count, method);
    trial->metrics[METRIC_STEADY] = trial->curve.steady_ns;
    trial->metrics[METRIC_OVERALL] = gsl_stats_mean(times, 1, common_count);
    trial->metrics[METRIC_FIRST] = times[0];
    trial->metrics[METRIC_SET_UP] = starts ? starts[0] : NAN;
    /* One of JMH's iterations is many operations in a fixed period. */
    double period_ns = json_whole(run->record, "period_ns");
    trial->time_to_steady_ns = isnan(trial->curve.steady_ns) ? NAN : 0;
    for (size_t i = 0; i < trial->curve.steady_start; i++)
        trial->time_to_steady_ns += fmax(times[i], period_ns);
}

/* Outliers count here: they are the tail that a user waits for. */
static void find_latencies(Series *series)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        g_autoptr(GArray) times = doubles_new();
        EACH_TRIAL(trial, series) {
            size_t steady = trial->curve.steady_start, count = trial->run->count;
            if ((steady == count) != (phase == PHASE_NEVER_STEADY))
                continue;
            size_t first = phase == PHASE_STEADY ? steady : 0, end = phase == PHASE_STEADY ? count : steady;
            g_array_append_vals(times, trial->run->columns[COLUMN_WALL] + first, end - first);
        }
        series->latency[phase] = (Latency){times->len, quantile_of(times, 0.5), quantile_of(times, 0.99)};
    }
}

static void note_caveats(Analysis *analysis, const Group *group, const Run *run, size_t common_count)
{
    enum { SHORT_RUN = 30 };
    const json_t *machine = json_object_get(run->record, "machine");
    if (*json_text(run->record, "detail"))
        analysis_note(analysis, "%s: %s.", group->benchmark, json_text(run->record, "detail"));
    if (json_whole(run->record, "unrecorded_iterations"))
        analysis_note(analysis,
                      "JMH's JSON leaves out its warm-up iterations; run it with -wi 0 to see the whole curve.");
    if (run->count > common_count)
        analysis_note(analysis, "%s: runs differ in length, so 'all iterations' means the first %zu.", group->benchmark,
                      common_count);
    if (run->count < SHORT_RUN)
        analysis_note(analysis,
                      "In a run of under %d iterations only a very large change is found, so 'flat' says little.",
                      SHORT_RUN);
    if (json_number_value(json_object_get(machine, "load_before")) > json_whole(machine, "cores") + 1)
        analysis_note(analysis,
                      "The machine '%s' was busy: before some runs its load was well above its number of cores.",
                      group->machine);
}

static void summarise_series(Analysis *analysis, const Group *group, Series *series, size_t common_count)
{
    g_autoptr(GArray) iterations = doubles_new(), times = doubles_new();
    for (Metric m = 0; m < METRIC_COUNT; m++)
        series->values[m] = doubles_new();
    EACH_TRIAL(trial, series) {
        measure_trial(trial, &analysis->method, common_count);
        series->shapes[trial->curve.shape]++;
        for (Metric m = 0; m < METRIC_COUNT; m++)
            add_if_known(series->values[m], trial->metrics[m]);
        add_if_known(iterations, isnan(trial->curve.steady_ns) ? NAN : trial->curve.steady_start + 1.0);
        add_if_known(times, trial->time_to_steady_ns);
        note_caveats(analysis, group, trial->run, common_count);
    }
    if (series->shapes[SHAPE_NO_STEADY_STATE])
        analysis_note(analysis,
                      "Steady-state figures come from the runs that reached one; 'all iterations' has every run.");
    for (Metric m = 0; m < METRIC_COUNT; m++)
        series->means[m] = bootstrap_product((Sample[]){sample_of(series, m, 1)}, 1);
    series->steady_iteration = spread_of(iterations);
    series->time_to_steady_ns = spread_of(times);
    find_latencies(series);
}

static void compare_with_baseline(const Group *group, Metric metric)
{
    Sample baseline = group->baseline ? sample_of(group->baseline, metric, 1) : (Sample){0};
    double noise = noise_floor(baseline.values, baseline.count);
    EACH(Series, series, group->series) {
        Sample both[] = {baseline, sample_of(series, metric, -1)};
        series->comparisons[metric] = (Comparison){bootstrap_product(both, series == group->baseline ? 0 : 2), noise};
    }
}

static void summarise_group(Analysis *analysis, const Group *group)
{
    size_t common_count = SIZE_MAX;
    EACH(Series, series, group->series)
        EACH_TRIAL(trial, series)
            common_count = MIN(common_count, trial->run->count);
    EACH(Series, series, group->series)
        summarise_series(analysis, group, series, common_count);
    for (Metric m = 0; m < METRIC_COUNT; m++)
        compare_with_baseline(group, m);
}

static void add_overall(Analysis *analysis, const char *machine, const char *vm)
{
    Overall overall = {.machine = machine, .vm = vm};
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
        double log_noise = 0; /* benchmarks vary independently, so their floors add as squares */
        EACH(Group, group, analysis->groups)
            EACH(Series, series, group->series)
                if (group->baseline && series != group->baseline && g_str_equal(group->machine, machine) &&
                    g_str_equal(series->vm, vm)) {
                    g_array_append_vals(samples, (Sample[]){sample_of(group->baseline, m, 1), sample_of(series, m, -1)},
                                        2);
                    log_noise = hypot(log_noise, log1p(series->comparisons[m].noise));
                }
        if ((overall.benchmarks = samples->len / 2) < 2)
            return;
        for (guint i = 0; i < samples->len; i++)
            g_array_index(samples, Sample, i).power /= overall.benchmarks;
        overall.comparisons[m] = (Comparison){bootstrap_product((Sample *)samples->data, samples->len),
                                              expm1(log_noise / overall.benchmarks)};
    }
    g_ptr_array_add(analysis->overalls, g_memdup2(&overall, sizeof overall));
}

Analysis analyse(GPtrArray *runs, const Method *method, const char *baseline)
{
    Analysis analysis = {.groups = g_ptr_array_new(),
                         .overalls = g_ptr_array_new(),
                         .failures = g_ptr_array_new(),
                         .vms = g_ptr_array_new(),
                         .notes = g_ptr_array_new(),
                         .method = *method};
    analysis_group_runs(&analysis, runs, baseline);
    EACH(Group, group, analysis.groups)
        summarise_group(&analysis, group);
    const char *machine = NULL;
    EACH(Group, group, analysis.groups) {
        if (machine && g_str_equal(machine, group->machine))
            continue;
        machine = group->machine;
        EACH(const char, vm, analysis.vms)
            add_overall(&analysis, machine, vm);
    }
    return analysis;
}

Verdict comparison_verdict(const Comparison *comparison)
{
    Estimate speedup = comparison->speedup;
    if (isnan(speedup.low))
        return VERDICT_UNKNOWN;
    if ((speedup.low <= 1 && speedup.high >= 1) || fabs(log(speedup.value)) <= log1p(comparison->noise))
        return VERDICT_NONE;
    return speedup.value > 1 ? VERDICT_FASTER : VERDICT_SLOWER;
}

const char *series_class(const Series *series)
{
    size_t count = series->trials->len;
    if (!count)
        return "failed";
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        if (series->shapes[shape] == count)
            return shape_names[shape];
    return series->shapes[SHAPE_FLAT] + series->shapes[SHAPE_WARMUP] == count ? "good inconsistent"
                                                                              : "bad inconsistent";
}

const Trial *series_median_trial(const Series *series)
{
    GArray *overall = series->values[METRIC_OVERALL];
    if (!overall->len)
        return NULL;
    g_autoptr(GArray) copy = g_array_copy(overall);
    double middle = gsl_stats_select((double *)copy->data, 1, copy->len, copy->len / 2);
    EACH_TRIAL(trial, series)
        if (trial->metrics[METRIC_OVERALL] == middle)
            return trial;
    return NULL;
}
