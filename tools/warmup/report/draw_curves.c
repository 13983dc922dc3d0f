/* Every VM's warm-up on one benchmark: the median over runs, in the band between the quartiles. */
#include "tools/warmup/report/drawings.h"

#include <math.h>

/* Iterations that would lie closer together than this many points are pooled. */
enum { NARROWEST_BIN = 4, NARROWEST_LOG_BIN = 9 };

typedef struct {
    double x;
    Estimate ns;
} Bin;

static size_t longest_run(const Series *series)
{
    size_t longest = 0;
    EACH_TRIAL(trial, series)
        longest = MAX(longest, trial->run->count);
    return longest;
}

static double pooled(const Series *series, Column column, size_t first, size_t end, Estimate *quartiles)
{
    g_autoptr(GArray) pool = g_array_new(false, false, sizeof(double));
    EACH_TRIAL(trial, series)
        if (first < trial->run->count)
            g_array_append_vals(pool, trial->run->columns[column] + first, MIN(end, trial->run->count) - first);
    double *values = (double *)pool->data, median = quantile(values, pool->len, 0.5);
    if (quartiles)
        *quartiles = (Estimate){median, quantile(values, pool->len, 0.25), quantile(values, pool->len, 0.75)};
    return median;
}

static GArray *bins_of(const Series *series, const Axis *iterations, bool by_time)
{
    GArray *bins = g_array_new(false, false, sizeof(Bin));
    size_t count = longest_run(series);
    double narrowest = iterations->is_log ? NARROWEST_LOG_BIN : NARROWEST_BIN;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && axis_position(iterations, end + 1) - axis_position(iterations, first + 1) < narrowest)
            end++;
        end = count - end < (end - first) / 2 ? count : end; /* a small remainder would be noisier than the rest */
        Bin bin = {.x = by_time ? pooled(series, COLUMN_START, first, end, NULL) : (first + 1 + end) / 2.0};
        pooled(series, COLUMN_WALL, first, end, &bin.ns);
        g_array_append_val(bins, bin);
    }
    return bins;
}

static double draw_legend(cairo_t *cr, const Drawing *drawing)
{
    enum { SAMPLE = 20, GAP = 12 };
    double x = LEFT_MARGIN, y = LINE_HEIGHT * 0.7, right = drawing->width - RIGHT_MARGIN,
           room = right - LEFT_MARGIN - SAMPLE - 4;
    EACH(Series, series, drawing->group->series) {
        if (!series->trials->len)
            continue;
        if (x > LEFT_MARGIN && x + SAMPLE + 4 + plot_text(NULL, series->vm, 0, 0, 0, room) > right) {
            x = LEFT_MARGIN;
            y += LINE_HEIGHT;
        }
        style_for(cr, drawing->analysis, series, 1);
        plot_line(cr, x, y, x + SAMPLE, y, 1.3);
        plot_colour(cr, INK, 1);
        x += SAMPLE + 4 + plot_text(cr, series->vm, x + SAMPLE + 4, y, 0, room) + GAP;
    }
    cairo_set_dash(cr, NULL, 0, 0);
    return y + LINE_HEIGHT;
}

static void draw_band(cairo_t *cr, const GArray *bins, const Axis *x, const Axis *y)
{
    const Bin *bin = (const Bin *)bins->data;
    for (guint i = 0; i < bins->len; i++)
        cairo_line_to(cr, axis_position(x, bin[i].x), axis_position(y, bin[i].ns.high));
    for (guint i = bins->len; i--;)
        cairo_line_to(cr, axis_position(x, bin[i].x), axis_position(y, bin[i].ns.low));
    cairo_fill(cr);
}

static void draw_median(cairo_t *cr, const GArray *bins, const Axis *x, const Axis *y)
{
    const Bin *bin = (const Bin *)bins->data;
    for (guint i = 0; i < bins->len; i++)
        cairo_line_to(cr, axis_position(x, bin[i].x), axis_position(y, bin[i].ns.value));
    cairo_set_line_width(cr, 1.2);
    cairo_stroke(cr);
    if (bins->len) {
        cairo_arc(cr, axis_position(x, bin->x), axis_position(y, bin->ns.value), 1.8, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

double draw_curves(cairo_t *cr, const Drawing *drawing)
{
    size_t count = 0;
    bool by_time = drawing->options->by_time;
    EACH(Series, series, drawing->group->series) {
        count = MAX(count, longest_run(series));
        EACH_TRIAL(trial, series)
            by_time &= trial->run->columns[COLUMN_START] != NULL;
    }
    Axis x = iteration_axis(drawing, count);
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    double low = INFINITY, high = 0, earliest = INFINITY, latest = 0;
    EACH(Series, series, drawing->group->series) {
        GArray *bins = bins_of(series, &x, by_time);
        g_ptr_array_add(curves, bins);
        for (const Bin *bin = (Bin *)bins->data; bin < (Bin *)bins->data + bins->len; bin++) {
            low = fmin(low, bin->ns.low);
            high = fmax(high, bin->ns.high);
            earliest = fmin(earliest, bin->x);
            latest = fmax(latest, bin->x);
        }
    }
    if (by_time) {
        x = axis_around(earliest, latest, LOG_Y_BEYOND, IN_NANOSECONDS);
        x.from = LEFT_MARGIN;
        x.to = drawing->width - RIGHT_MARGIN;
    }
    Axis y = axis_around(low, high, LOG_Y_BEYOND, IN_NANOSECONDS);
    y.to = draw_legend(cr, drawing);
    y.from = y.to + fmax(drawing->width * 0.36, 110);

    const char *name = drawing->options->iteration_name;
    g_autofree char *y_title = g_strconcat("time per ", name, NULL);
    plot_y_axis(cr, &y, &x);
    plot_x_axis(cr, &x, y.to, y.from, y.from + 8);
    plot_text(cr, by_time ? "time since launch" : name, (x.from + x.to) / 2, y.from + 8 + LINE_HEIGHT, 0.5, INFINITY);
    plot_upright_text(cr, y_title, 6, (y.from + y.to) / 2);
    EACH(Series, series, drawing->group->series) {
        style_for(cr, drawing->analysis, series, 0.15);
        draw_band(cr, curves->pdata[series_index], &x, &y);
    }
    EACH(Series, series, drawing->group->series) {
        style_for(cr, drawing->analysis, series, 1);
        draw_median(cr, curves->pdata[series_index], &x, &y);
    }
    return y.from + 16 + LINE_HEIGHT;
}
