/* Axes and text on a Cairo surface. Lengths are in points. */
#ifndef KILN_WARMUP_PLOT_H
#define KILN_WARMUP_PLOT_H
#include "tools/warmup/base/base.h"

#include <cairo.h>

enum { INK = 0x222222, FAINT = 0x666666, GRID = 0xe4e4e4, LINE_HEIGHT = 12 };

typedef enum { IN_COUNTS, IN_NANOSECONDS, IN_RATIOS } Quantity;

typedef struct {
    double low, high; /* the values at its ends */
    double from, to;  /* where those lie */
    bool is_log;
    Quantity quantity;
} Axis;

/* An axis with a little room around the values. It is logarithmic if they span more than `log_beyond` times. */
Axis axis_around(double low, double high, double log_beyond, Quantity quantity);
double axis_position(const Axis *axis, double value);

void plot_colour(cairo_t *cr, uint32_t rgb, double alpha);
void plot_line(cairo_t *cr, double x1, double y1, double x2, double y2, double width);
/* `align` is the share of the text's width that lies left of x, and y is its middle. Text that is wider than `room`
 * loses its middle. Returns the width. A NULL `cr` only measures. */
double plot_text(cairo_t *cr, const char *text, double x, double y, double align, double room);
void plot_upright_text(cairo_t *cr, const char *text, double x, double y);

/* Grid lines across the other axis, and the ticks' labels: for x, at the height `labels_y`, unless that is NaN. */
void plot_x_axis(cairo_t *cr, const Axis *x, double top, double bottom, double labels_y);
void plot_y_axis(cairo_t *cr, const Axis *y, const Axis *x);
#endif
