/* One run of each VM in full: its iterations, outliers, segments and steady state, above a timeline of its events. */
#include "tools/warmup/report/drawings.h"

#include <math.h>

enum { PANEL_HEIGHT = 84, LANE_HEIGHT = 9, MOST_PANELS = 8, OUTLIER_RED = 0xcc0000 };
static const double finest = 0.4; /* points; more detail than this only makes the file large */

/* Of iterations that fall together, draws the fastest and the slowest. */
static void draw_times(cairo_t *cr, const Run *run, const Axis *x, const Axis *y)
{
    const double *times = run->columns[COLUMN_WALL];
    for (size_t first = 0, end = 1; first < run->count; first = end++) {
        double position = axis_position(x, first + 1), low = times[first], high = low;
        for (; end < run->count && axis_position(x, end + 1) - position < finest; end++) {
            low = fmin(low, times[end]);
            high = fmax(high, times[end]);
        }
        cairo_line_to(cr, position, axis_position(y, high));
        if (low != high)
            cairo_line_to(cr, position, axis_position(y, low));
    }
    cairo_set_line_width(cr, 0.5);
    cairo_stroke(cr);
}

static void draw_analysis(cairo_t *cr, const Trial *trial, const Axis *x, const Axis *y)
{
    const Curve *curve = &trial->curve;
    plot_colour(cr, OUTLIER_RED, 1);
    for (size_t i = 0; i < trial->run->count; i++)
        if (curve->is_outlier[i] || trial->run->count == 1) {
            cairo_new_sub_path(cr);
            cairo_arc(cr, axis_position(x, i + 1), axis_position(y, trial->run->columns[COLUMN_WALL][i]), 0.9, 0,
                      2 * G_PI);
        }
    cairo_fill(cr);
    plot_colour(cr, INK, 1);
    for (guint i = 0; i < curve->segments->len; i++) {
        const Segment *segment = &g_array_index(curve->segments, Segment, i);
        double height = axis_position(y, segment->mean);
        plot_line(cr, axis_position(x, segment->start + 1), height, axis_position(x, segment->end), height, 1);
    }
    if (curve->steady_start && curve->steady_start < trial->run->count) {
        double position = axis_position(x, curve->steady_start + 0.5);
        cairo_set_dash(cr, (double[]){2, 2}, 2, 0);
        plot_line(cr, position, y->from, position, y->to, 0.7);
        cairo_set_dash(cr, NULL, 0, 0);
    }
}

/* A bar's height is the root of its share of the lane's busiest iteration. */
static void draw_lane(cairo_t *cr, const int32_t *counts, size_t count, const Axis *x, double bottom)
{
    int32_t busiest = 1;
    for (size_t i = 0; i < count; i++)
        busiest = MAX(busiest, counts[i]);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        double left = axis_position(x, first + 0.5);
        int32_t most = counts[first];
        for (; end < count && axis_position(x, end + 0.5) - left < finest; end++)
            most = MAX(most, counts[end]);
        double height = 2 + (LANE_HEIGHT - 3.5) * sqrt((double)most / busiest);
        if (most)
            cairo_rectangle(cr, left, bottom - height, axis_position(x, end + 0.5) - left, height);
    }
    cairo_fill(cr);
}

static double draw_timeline(cairo_t *cr, const Run *run, const Axis *x, double top)
{
    static const struct {
        const char *name;
        uint32_t colour;
    } lanes[] = {[LANE_COMPILE] = {"compiles", 0x56708c},
                 [LANE_DEOPT] = {"deopts", OUTLIER_RED},
                 [LANE_COLLECTION] = {"GCs", 0x009e73}};
    Timeline timeline = timeline_read(run);
    int32_t *counts = events_by_iteration(run, &timeline);
    for (Lane kind = 0; kind < G_N_ELEMENTS(lanes) && timeline.events->len; kind++) {
        top += LANE_HEIGHT;
        plot_colour(cr, GRID, 1);
        plot_line(cr, x->from, top, x->to, top, 0.4);
        plot_colour(cr, FAINT, 1);
        plot_text(cr, lanes[kind].name, x->from - 4, top - LANE_HEIGHT / 2.0, 1, INFINITY);
        plot_colour(cr, lanes[kind].colour, 1);
        draw_lane(cr, counts + kind * run->count, run->count, x, top);
    }
    g_free(counts);
    timeline_free(&timeline);
    return top;
}

double draw_runs(cairo_t *cr, const Drawing *drawing)
{
    const Trial *trials[MOST_PANELS] = {0};
    size_t count = 0;
    double low = INFINITY, high = 0, top = 0;
    for (guint i = 0; i < MIN(drawing->group->series->len, MOST_PANELS); i++) {
        trials[i] = series_median_trial(drawing->group->series->pdata[i]);
        for (size_t k = 0; trials[i] && k < trials[i]->run->count; k++) {
            low = fmin(low, trials[i]->run->columns[COLUMN_WALL][k]);
            high = fmax(high, trials[i]->run->columns[COLUMN_WALL][k]);
            count = MAX(count, k + 1);
        }
    }
    if (!count)
        return LINE_HEIGHT;
    Axis x = iteration_axis(drawing, count), y = axis_around(low, high, LOG_Y_BEYOND, IN_NANOSECONDS);
    for (guint i = 0; i < MOST_PANELS; i++) {
        const Trial *trial = trials[i];
        if (!trial)
            continue;
        const Series *series = drawing->group->series->pdata[i];
        g_autofree char *title =
            g_strdup_printf("%s, run %" PRId64 ": %s", series->vm, json_whole(trial->run->record, "run"),
                            shape_names[trial->curve.shape]);
        plot_colour(cr, INK, 1);
        plot_text(cr, title, x.from, top + 8, 0, x.to - x.from);
        y.to = top + 16;
        y.from = y.to + PANEL_HEIGHT;
        double bottom = draw_timeline(cr, trial->run, &x, y.from + 3);
        plot_y_axis(cr, &y, &x);
        plot_x_axis(cr, &x, y.to, y.from, bottom + 7);
        style_for(cr, drawing->analysis, series, 0.85);
        cairo_set_dash(cr, NULL, 0, 0);
        draw_times(cr, trial->run, &x, &y);
        draw_analysis(cr, trial, &x, &y);
        top = bottom + 14;
    }
    plot_colour(cr, INK, 1);
    plot_text(cr, drawing->options->iteration_name, (x.from + x.to) / 2, top + 5, 0.5, INFINITY);
    return top + LINE_HEIGHT;
}
