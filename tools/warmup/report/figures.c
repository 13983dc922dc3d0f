/* Which figures there are, what they are called, and their files. */
#include "tools/warmup/report/drawings.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

enum { POINTS_PER_INCH = 72, PNG_PIXELS_PER_POINT = 4, RATIOS_PER_FIGURE = 48 };

/* The length of a VM's name without the cache state that was added to it. */
static size_t stem_length(const char *vm)
{
    const char *last = strrchr(vm, ' ');
    return last && g_strv_contains((const char *[]){"cold", "snapshot", "trained", NULL}, last + 1)
               ? (size_t)(last - vm)
               : strlen(vm);
}

static bool same_stem(const char *a, const char *b)
{
    return stem_length(a) == stem_length(b) && !strncmp(a, b, stem_length(a));
}

void style_for(cairo_t *cr, const Analysis *analysis, const Series *series, double alpha)
{
    /* Okabe and Ito's, which the colour-blind can tell apart. */
    static const uint32_t colours[] = {0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x444444};
    size_t stem = 0;
    for (guint i = 0; !same_stem(analysis->vms->pdata[i], series->vm); i++)
        stem += !same_stem(analysis->vms->pdata[i], analysis->vms->pdata[i + 1]);
    plot_colour(cr, colours[stem % G_N_ELEMENTS(colours)], alpha);
    const char *state = series->vm + stem_length(series->vm);
    bool dashed = g_str_equal(state, " cold") || (!*state && stem / G_N_ELEMENTS(colours) % 2);
    if (dashed || g_str_equal(state, " snapshot"))
        cairo_set_dash(cr, (double[]){dashed ? 4 : 1.2, 1.8}, 2, 0);
    else
        cairo_set_dash(cr, NULL, 0, 0);
}

Axis iteration_axis(const Drawing *drawing, size_t count)
{
    bool is_log = count > LOG_X_BEYOND;
    return (Axis){is_log ? 0.85 : 0.5, count + 0.5, LEFT_MARGIN, drawing->width - RIGHT_MARGIN, is_log, IN_COUNTS};
}

static cairo_status_t append_bytes(void *array, const unsigned char *bytes, unsigned size)
{
    g_byte_array_append(array, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static void replay(cairo_surface_t *recording, cairo_surface_t *surface, double scale)
{
    cairo_t *cr = cairo_create(surface);
    cairo_scale(cr, scale, scale);
    plot_colour(cr, 0xffffff, 1);
    cairo_paint(cr);
    cairo_set_source_surface(cr, recording, 0, 0);
    cairo_paint(cr);
    cairo_destroy(cr);
}

static void finish(cairo_surface_t *surface, const char *name)
{
    cairo_surface_finish(surface);
    if (cairo_surface_status(surface))
        die("cannot draw %s: %s", name, cairo_status_to_string(cairo_surface_status(surface)));
    cairo_surface_destroy(surface);
}

static void save(const GByteArray *bytes, const char *folder, const char *name, const char *ending)
{
    g_autofree char *file_name = g_strconcat("figures/", name, ending, NULL);
    FILE *file = file_create(folder, file_name);
    fwrite(bytes->data, 1, bytes->len, file);
    file_close(file, file_name);
}

static void render(Figure *figure, double (*draw)(cairo_t *, const Drawing *), const Drawing *drawing,
                   const char *folder)
{
    enum { TALLEST = 14400 }; /* in a PDF */
    const FigureOptions *options = drawing->options;
    cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA,
                                                                &(cairo_rectangle_t){0, 0, drawing->width, TALLEST}),
                    *surface;
    cairo_t *cr = cairo_create(recording);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    double width = drawing->width, height = (int)draw(cr, drawing);
    cairo_destroy(cr);

    figure->svg = g_byte_array_new();
    replay(recording, surface = cairo_svg_surface_create_for_stream(append_bytes, figure->svg, width, height), 1);
    finish(surface, figure->name);
    if (options->svg)
        save(figure->svg, folder, figure->name, ".svg");
    if (options->pdf) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        surface = cairo_pdf_surface_create_for_stream(append_bytes, bytes, width, height);
        cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5); /* pdfTeX's own */
        replay(recording, surface, 1);
        finish(surface, figure->name);
        save(bytes, folder, figure->name, ".pdf");
    }
    if (options->png) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        surface =
            cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * PNG_PIXELS_PER_POINT, height * PNG_PIXELS_PER_POINT);
        replay(recording, surface, PNG_PIXELS_PER_POINT);
        cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
        finish(surface, figure->name);
        save(bytes, folder, figure->name, ".png");
    }
    cairo_surface_destroy(recording);
}

/* Different names may give the same file name, which then gets a number. */
static Figure *figure_new(GPtrArray *figures, GHashTable *taken, const char *stem, const char *kind, char *caption)
{
    g_autofree char *base = file_name_for(stem), *plain = g_strconcat(base, "-", kind, NULL);
    char *key = g_ascii_strdown(plain, -1);
    guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(taken, key)) + 1;
    g_hash_table_insert(taken, key, GUINT_TO_POINTER(uses));
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.name = uses > 1 ? g_strdup_printf("%s-%u", plain, uses) : g_strdup(plain), .caption = caption};
    g_ptr_array_add(figures, figure);
    return figure;
}

static void write_ratio_figures(GPtrArray *figures, GHashTable *taken, Drawing drawing, const char *folder)
{
    const Analysis *analysis = drawing.analysis;
    g_autoptr(GPtrArray) batch = drawing.groups = g_ptr_array_new();
    size_t rows = 0;
    EACH(Group, group, analysis->groups) {
        if (group->baseline && group->series->len > 1) {
            g_ptr_array_add(batch, group);
            rows += group->series->len - 1;
        }
        const Group *next = group_index + 1 < analysis->groups->len ? analysis->groups->pdata[group_index + 1] : NULL;
        if (!rows ||
            (next && g_str_equal(next->machine, group->machine) && rows + next->series->len <= RATIOS_PER_FIGURE))
            continue;
        const char *machine = analysis->several_machines ? group->machine : "";
        Figure *figure = figure_new(
            figures, taken, *machine ? machine : "all", "ratios",
            g_strdup_printf(
                "Speed-ups%s%s with 95%% intervals. Grey is the A/A noise floor, and a hollow point is no difference.",
                *machine ? " on " : "", machine));
        figure->on_page = true;
        render(figure, draw_ratios, &drawing, folder);
        g_ptr_array_set_size(batch, 0);
        rows = 0;
    }
}

GPtrArray *figures_write(const Analysis *analysis, const FigureOptions *options, const char *folder)
{
    g_autofree char *own_folder = g_build_filename(folder, "figures", NULL);
    bool has_files = options->svg || options->pdf || options->png;
    if (has_files)
        folder_create(own_folder);
    GPtrArray *figures = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Drawing drawing = {analysis, options, (int)(options->width_inches * POINTS_PER_INCH), NULL, NULL};
    write_ratio_figures(figures, taken, drawing, folder);
    EACH(Group, group, analysis->groups) {
        bool has_trials = false;
        EACH(Series, series, group->series)
            has_trials |= series->trials->len > 0;
        if (!has_trials)
            continue;
        g_autofree char *title = group_title(analysis, group);
        drawing.group = group;
        Figure *figure =
            figure_new(figures, taken, title, "curves",
                       g_strdup_printf("%s: the median over runs, and the band between the quartiles.", title));
        figure->group = group;
        figure->on_page = true;
        render(figure, draw_curves, &drawing, folder);
        if (has_files)
            render(
                figure_new(figures, taken, title, "runs",
                           g_strdup_printf("%s: the median run of each VM, with its segments' means, outliers in red, "
                                           "and a dashed line where the steady state begins.",
                                           title)),
                draw_runs, &drawing, folder);
    }
    return figures;
}
