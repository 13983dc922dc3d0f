/* Speed-ups with their intervals, each over its noise floor. A hollow point is no difference. */
#include "tools/warmup/report/drawings.h"

#include <math.h>

static const Metric shown[] = {METRIC_OVERALL, METRIC_STEADY};

typedef struct {
    const Series *series;
    char *label;
} Row;

static void draw_comparison(cairo_t *cr, const Drawing *drawing, const Series *series, Metric metric, const Axis *x,
                            double y)
{
    const Comparison *comparison = &series->comparisons[metric];
    if (isnan(comparison->speedup.value)) {
        plot_colour(cr, FAINT, 1);
        plot_text(cr, series->trials->len ? "no figure" : "failed", x->from + 3, y, 0, INFINITY);
        return;
    }
    if (!isnan(comparison->noise)) {
        plot_colour(cr, 0xcccccc, 0.7);
        plot_line(cr, axis_position(x, 1 / (1 + comparison->noise)), y, axis_position(x, 1 + comparison->noise), y,
                  LINE_HEIGHT - 3);
    }
    style_for(cr, drawing->analysis, series, 1);
    cairo_set_dash(cr, NULL, 0, 0);
    if (!isnan(comparison->speedup.low))
        plot_line(cr, axis_position(x, comparison->speedup.low), y, axis_position(x, comparison->speedup.high), y, 1);
    cairo_arc(cr, axis_position(x, comparison->speedup.value), y, 2.1, 0, 2 * G_PI);
    cairo_set_line_width(cr, 1.4);
    cairo_stroke_preserve(cr);
    if (comparison_verdict(comparison) == VERDICT_NONE || comparison_verdict(comparison) == VERDICT_UNKNOWN)
        plot_colour(cr, 0xffffff, 1);
    cairo_fill(cr);
}

static Axis axis_for(const GPtrArray *rows, Metric metric)
{
    double low = 1 / 1.05, high = 1.05;
    EACH(Row, row, rows) {
        const Comparison *comparison = &row->series->comparisons[metric];
        Estimate speedup = comparison->speedup; /* an interval from two or three runs may go off the edge */
        low = fmin(fmin(low, fmax(speedup.low, speedup.value / 3)), 1 / (1 + comparison->noise));
        high = fmax(fmax(high, fmin(speedup.high, speedup.value * 3)), 1 + comparison->noise);
    }
    return axis_around(low, high, 1, IN_RATIOS);
}

double draw_ratios(cairo_t *cr, const Drawing *drawing)
{
    enum { GAP = 16 };
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free), labels = g_ptr_array_new_with_free_func(g_free);
    double left = 0, room = drawing->width * 0.36;
    EACH(Group, group, drawing->groups)
        EACH(Series, series, group->series) {
            if (series == group->baseline)
                continue;
            Row row = {series, drawing->analysis->vms->len > 2 ? g_strconcat(group->benchmark, ", ", series->vm, NULL)
                                                               : g_strdup(group->benchmark)};
            g_ptr_array_add(labels, row.label);
            g_ptr_array_add(rows, g_memdup2(&row, sizeof row));
            left = fmax(left, plot_text(NULL, row.label, 0, 0, 0, room) + 8);
        }
    double top = LINE_HEIGHT + 4, bottom = top + rows->len * LINE_HEIGHT + 4;
    double panel = (drawing->width - RIGHT_MARGIN - left + GAP) / G_N_ELEMENTS(shown);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        Axis x = axis_for(rows, shown[i]);
        x.from = left + i * panel;
        x.to = x.from + panel - GAP;
        plot_x_axis(cr, &x, top, bottom, bottom + 8);
        plot_text(cr, metric_headings[shown[i]], (x.from + x.to) / 2, 8, 0.5, INFINITY);
        plot_line(cr, axis_position(&x, 1), top, axis_position(&x, 1), bottom, 0.6);
        EACH(Row, row, rows) {
            double y = top + 2 + (row_index + 0.5) * LINE_HEIGHT;
            plot_colour(cr, INK, 1);
            if (i == 0)
                plot_text(cr, row->label, left - 6, y, 1, room);
            draw_comparison(cr, drawing, row->series, shown[i], &x, y);
        }
    }
    const char *only = drawing->analysis->vms->len == 2 && rows->len ? ((Row *)rows->pdata[0])->series->vm : NULL;
    g_autofree char *title =
        g_strconcat("speed-up", only ? " of " : "", only ? only : "", " over ", drawing->analysis->baseline, NULL);
    plot_colour(cr, INK, 1);
    plot_text(cr, title, (left + drawing->width - RIGHT_MARGIN) / 2, bottom + 8 + LINE_HEIGHT, 0.5,
              drawing->width - left);
    return bottom + 16 + LINE_HEIGHT;
}
