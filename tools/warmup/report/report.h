/* The forms of a report. Each escapes users' text for its own medium. */
#ifndef KILN_WARMUP_REPORT_H
#define KILN_WARMUP_REPORT_H
#include "tools/warmup/report/analysis.h"

typedef struct {
    const char *key; /* for its file */
    const char *title;
    char *caption;
    GPtrArray *rows;    /* of arrays of text; the first has the headings */
    guint text_columns; /* those on the left; the rest hold numbers */
} Table;

/* What the terminal, the page and LaTeX all show. Tables that would be empty are left out. */
GPtrArray *tables_build(const Analysis *analysis);

typedef struct {
    const char *iteration_name; /* "iteration", "request" */
    double width_inches;
    bool by_time; /* curves go by the time since launch, and not by the iteration */
    bool svg, pdf, png;
} FigureOptions;

typedef struct {
    char *name; /* of its files in figures/, without the ending */
    char *caption;
    const Group *group; /* NULL if it is about all */
    bool on_page;       /* the page draws the others itself */
    GByteArray *svg;
} Figure;

GPtrArray *figures_write(const Analysis *analysis, const FigureOptions *options, const char *folder);
void terminal_print(const Analysis *analysis);
void csv_write(const Analysis *analysis, const char *folder);
void latex_write(const Analysis *analysis, const GPtrArray *figures, const char *folder);
void page_write(const Analysis *analysis, const GPtrArray *figures, const char *folder);
void page_write_data(FILE *file, const Analysis *analysis);

/* Counts a run's events by kind and iteration: [kind * run->count + iteration]. An event counts in each iteration
 * that it overlaps, and one between two iterations in the later. */
typedef struct {
    size_t first, end;
} Overlap;
Overlap event_overlap(const Run *run, const Event *event);
int32_t *events_by_iteration(const Run *run, const Timeline *timeline);
#endif
