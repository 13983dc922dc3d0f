#include "tools/warmup/report/plot.h"

#include <math.h>
#include <pango/pangocairo.h>

static double scaled(const Axis *axis, double value)
{
    return axis->is_log ? log10(fmax(value, axis->low)) : value;
}

Axis axis_around(double low, double high, double log_beyond, Quantity quantity)
{
    if (low > 0 && high > low * log_beyond) {
        double room = pow(high / low, 0.04);
        return (Axis){low / room, high * room, .is_log = true, quantity};
    }
    double room = fmax((high - low) * 0.06, fmax(high * 0.01, 1e-9));
    return (Axis){fmax(low - room, 0), high + room, .is_log = false, quantity};
}

double axis_position(const Axis *axis, double value)
{
    double low = scaled(axis, axis->low), share = (scaled(axis, value) - low) / (scaled(axis, axis->high) - low);
    return axis->from + CLAMP(share, 0, 1) * (axis->to - axis->from);
}

/* Round values, no closer together than `gap`. */
static GArray *ticks_of(const Axis *axis, double gap)
{
    GArray *ticks = g_array_new(false, false, sizeof(double));
    double most = fmax(fabs(axis->to - axis->from) / gap, 2), decades = log10(axis->high / axis->low);
    if (axis->is_log && decades >= 0.6) {
        static const double digits[] = {1, 2, 5};
        int kinds = decades * 2 <= most || decades < 2 ? 3 : 1, stride = ceil(decades / most);
        for (int power = floor(log10(axis->low)); power <= log10(axis->high); power++)
            for (int i = 0; i < kinds && power % stride == 0; i++) {
                double value = digits[i] * pow(10, power);
                if (value >= axis->low && value <= axis->high)
                    g_array_append_val(ticks, value);
            }
        return ticks;
    }
    double least = fmax((axis->high - axis->low) / most, axis->quantity == IN_COUNTS),
           base = pow(10, floor(log10(least)));
    double step = base * (least <= base ? 1 : least <= 2 * base ? 2 : least <= 5 * base ? 5 : 10);
    for (int64_t i = ceil(axis->low / step); i * step <= axis->high; i++)
        g_array_append_val(ticks, (double){i * step});
    return ticks;
}

static char *tick_text(const Axis *axis, double value)
{
    if (axis->quantity != IN_NANOSECONDS || !value)
        return g_strdup_printf(axis->quantity == IN_RATIOS ? "%.6g×" : "%.9g", value);
    g_autofree char *rounded = duration_text(axis->is_log ? value : axis->high);
    const char *unit = strchr(rounded, ' ') + 1;
    return g_strdup_printf("%.6g %s", value / unit_in_ns(unit), unit);
}

void plot_colour(cairo_t *cr, uint32_t rgb, double alpha)
{
    cairo_set_source_rgba(cr, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0, alpha);
}

void plot_line(cairo_t *cr, double x1, double y1, double x2, double y2, double width)
{
    cairo_set_line_width(cr, width);
    cairo_move_to(cr, x1, y1);
    cairo_line_to(cr, x2, y2);
    cairo_stroke(cr);
}

/* Without hinting, so that text measures the same on every surface. */
static PangoLayout *layout_new(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, false);
    pango_context_set_font_description(
        context, pango_font_description_from_string("Helvetica,Arial,Liberation Sans,sans 8.5px"));
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    return layout;
}

double plot_text(cairo_t *cr, const char *text, double x, double y, double align, double room)
{
    static PangoLayout *layout;
    layout = layout ? layout : layout_new();
    g_autofree char *shown = printable(text);
    pango_layout_set_text(layout, shown, -1);
    pango_layout_set_width(layout, isfinite(room) ? pango_units_from_double(room) : -1);
    PangoRectangle box;
    pango_layout_get_extents(layout, NULL, &box);
    double width = pango_units_to_double(box.width);
    if (cr) {
        cairo_move_to(cr, x - align * width - pango_units_to_double(box.x), y - pango_units_to_double(box.height) / 2);
        pango_cairo_show_layout(cr, layout);
        cairo_new_path(cr);
    }
    return width;
}

void plot_upright_text(cairo_t *cr, const char *text, double x, double y)
{
    cairo_save(cr);
    cairo_translate(cr, x, y);
    cairo_rotate(cr, -G_PI_2);
    plot_text(cr, text, 0, 0, 0.5, INFINITY);
    cairo_restore(cr);
}

void plot_x_axis(cairo_t *cr, const Axis *x, double top, double bottom, double labels_y)
{
    g_autoptr(GArray) ticks = ticks_of(x, 36);
    for (guint i = 0; i < ticks->len; i++) {
        double value = g_array_index(ticks, double, i), position = axis_position(x, value);
        g_autofree char *text = tick_text(x, value);
        plot_colour(cr, GRID, 1);
        plot_line(cr, position, top, position, bottom, 0.4);
        plot_colour(cr, INK, 1);
        if (!isnan(labels_y))
            plot_text(cr, text, position, labels_y, 0.5, INFINITY);
    }
    plot_colour(cr, INK, 1);
    plot_line(cr, x->from, bottom, x->to, bottom, 0.6);
}

void plot_y_axis(cairo_t *cr, const Axis *y, const Axis *x)
{
    g_autoptr(GArray) ticks = ticks_of(y, 16);
    for (guint i = 0; i < ticks->len; i++) {
        double value = g_array_index(ticks, double, i), position = axis_position(y, value);
        g_autofree char *text = tick_text(y, value);
        plot_colour(cr, GRID, 1);
        plot_line(cr, x->from, position, x->to, position, 0.4);
        plot_colour(cr, INK, 1);
        plot_text(cr, text, x->from - 4, position, 1, INFINITY);
    }
    plot_colour(cr, INK, 1);
    plot_line(cr, x->from, y->from, x->from, y->to, 0.6);
}
