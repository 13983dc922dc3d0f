/* The three kinds of figure. Each draws from the top left corner, and returns the height that it took. */
#ifndef KILN_WARMUP_DRAWINGS_H
#define KILN_WARMUP_DRAWINGS_H
#include "tools/warmup/report/plot.h"
#include "tools/warmup/report/report.h"

enum { LEFT_MARGIN = 52, RIGHT_MARGIN = 16, LOG_X_BEYOND = 200, LOG_Y_BEYOND = 4 };

typedef struct {
    const Analysis *analysis;
    const FigureOptions *options;
    double width;
    const Group *group; /* for curves and runs */
    GPtrArray *groups;  /* for ratios: some of one machine */
} Drawing;

double draw_curves(cairo_t *cr, const Drawing *drawing);
double draw_runs(cairo_t *cr, const Drawing *drawing);
double draw_ratios(cairo_t *cr, const Drawing *drawing);

/* Sets the colour and the dashes. A VM has the same in every figure, and its cache states share a colour. */
void style_for(cairo_t *cr, const Analysis *analysis, const Series *series, double alpha);
Axis iteration_axis(const Drawing *drawing, size_t count);
#endif
