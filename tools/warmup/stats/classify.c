/* From one run's times to its segments, and from those to its shape. */
#include "tools/warmup/stats/stats.h"

#include <gsl/gsl_statistics.h>
#include <math.h>

#define AS_SHAPE_NAME(name, text) [SHAPE_##name] = text,
const char *const shape_names[SHAPE_COUNT] = {FOR_EACH_SHAPE(AS_SHAPE_NAME)};

const Method default_method = {.penalty = 15, .delta_ns = 1e6, .delta_share = 0.05, .steady_share = 0.25};

enum { FEWEST_ITERATIONS = 4, WIDEST_WINDOW = 200 };

static GArray *find_segments(const double *times, size_t count, const bool *is_outlier, double penalty)
{
    g_autoptr(GArray) kept = g_array_sized_new(false, false, sizeof(double), count);
    g_autoptr(GArray) iterations = g_array_sized_new(false, false, sizeof(size_t), count);
    for (size_t i = 0; i < count; i++)
        if (!is_outlier[i]) {
            g_array_append_val(kept, times[i]);
            g_array_append_val(iterations, i);
        }
    const double *values = (const double *)kept->data;
    g_autoptr(GArray) ends = changepoints_find(values, kept->len, penalty * log(kept->len));
    GArray *segments = g_array_new(false, false, sizeof(Segment));
    Segment segment = {0};
    for (size_t i = 0, first = 0; i < ends->len; i++) {
        size_t end = g_array_index(ends, size_t, i);
        segment.start = segment.end;
        segment.end = end == kept->len ? count : g_array_index(iterations, size_t, end - 1) + 1;
        segment.mean = gsl_stats_mean(values + first, 1, end - first);
        segment.variance = gsl_stats_variance_with_fixed_mean(values + first, 1, end - first, segment.mean);
        g_array_append_val(segments, segment);
        first = end;
    }
    return segments;
}

/* The paper adds a variance in square seconds to a mean in seconds. */
static double spread_ns(const Segment *segment)
{
    return segment->variance / 1e9;
}

static void find_shape(Curve *curve, size_t count, const Method *method)
{
    const Segment *first = (const Segment *)curve->segments->data, *last = first + curve->segments->len - 1;
    double delta = method->delta_ns;
    for (const Segment *segment = first; segment <= last; segment++)
        delta = fmin(delta, method->delta_share * segment->mean);
    double band = MAX(delta, spread_ns(last));

    curve->shape = SHAPE_FLAT;
    curve->steady_start = 0;
    for (const Segment *segment = first; segment < last; segment++) {
        if (fabs(segment->mean - last->mean) <= band + spread_ns(segment))
            continue;
        curve->steady_start = segment->end;
        curve->shape = segment->mean < last->mean || curve->shape == SHAPE_SLOWDOWN ? SHAPE_SLOWDOWN : SHAPE_WARMUP;
    }
    if (curve->steady_start > 1 + count * (1 - method->steady_share)) {
        curve->shape = SHAPE_NO_STEADY_STATE;
        curve->steady_start = count;
    }
}

Curve curve_classify(const double *times, size_t count, const Method *method)
{
    Curve curve = {.shape = SHAPE_TOO_SHORT, .is_outlier = g_new0(bool, count), .steady_start = count};
    outliers_mark(times, count, method->window ? method->window : MIN(count / 10, WIDEST_WINDOW), curve.is_outlier);
    curve.segments = find_segments(times, count, curve.is_outlier, method->penalty);
    if (count >= FEWEST_ITERATIONS)
        find_shape(&curve, count, method);
    double sum = 0, kept = 0;
    for (size_t i = curve.steady_start; i < count; i++)
        if (!curve.is_outlier[i]) {
            sum += times[i];
            kept++;
        }
    curve.steady_ns = kept ? sum / kept : NAN;
    return curve;
}
