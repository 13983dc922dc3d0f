/* `report` and `import`. */
#include "tools/warmup/commands.h"

#include "tools/warmup/report/report.h"

#include <math.h>

static char **parse_options(char **words, const char *command, const char *summary, const GOptionEntry *entries)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command);
    for (char **word = words; *word; word++)
        g_strv_builder_add(builder, *word);
    char **argv = g_strv_builder_end(builder);
    g_autoptr(GOptionContext) context = g_option_context_new("[NAME=]INPUT...");
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    g_set_prgname(command);
    if (!g_option_context_parse_strv(context, &argv, &error))
        die("%s; see `%s --help`", error->message, command);
    if (!argv[1])
        die("name a folder of results, JMH's JSON or ReBench's data; see `%s --help`", command);
    return argv + 1 + g_str_equal(argv[1], "--");
}

static GPtrArray *read_inputs(char **inputs)
{
    GPtrArray *runs = g_ptr_array_new();
    for (char **input = inputs; *input; input++)
        results_add_input(runs, *input);
    g_ptr_array_unref(checksums_compare_runs(runs));
    return runs;
}

static double share_of(const char *text)
{
    char *end;
    double percent = g_ascii_strtod(text, &end);
    return end != text && g_str_equal(end, "%") && percent >= 0 && percent <= 100 ? percent / 100 : NAN;
}

static void adjust_method(Method *method, const char *delta, const char *steady, int window)
{
    if (delta) {
        method->delta_ns = method->delta_share = INFINITY;
        if (!isnan(share_of(delta)))
            method->delta_share = share_of(delta);
        else if (!duration_parse(delta, 1e9, &method->delta_ns))
            die("--delta: '%s' is neither a time such as 1ms nor a share such as 2%%", delta);
    }
    if (steady && isnan(method->steady_share = share_of(steady)))
        die("--steady: '%s' is not a share such as 25%%", steady);
    if (!(method->penalty > 0 && isfinite(method->penalty)) || window < 0)
        die("--penalty and --window must be above 0");
    method->window = window;
}

static char **parse_formats(const char *list)
{
    static const char *const known[] = {"html", "svg", "pdf", "png", "tex", "csv", "none", NULL};
    g_autofree char *lower = g_ascii_strdown(list, -1);
    char **formats = g_strsplit(lower, ",", -1);
    for (char **format = formats; *format; format++)
        if (!g_strv_contains(known, g_strstrip(*format)))
            die("--formats: '%s' is not one of %s", *format, g_strjoinv(", ", (char **)known));
    return formats;
}

/* Inside the one folder of results, or else here. */
static char *default_output(char **inputs)
{
    return !inputs[1] && g_file_test(inputs[0], G_FILE_TEST_IS_DIR) ? g_build_filename(inputs[0], "report", NULL)
                                                                    : g_strdup("warmup-report");
}

static void write_files(const Analysis *analysis, const char *const *formats, FigureOptions *options,
                        const char *folder)
{
    bool html = g_strv_contains(formats, "html");
    options->svg = g_strv_contains(formats, "svg");
    options->pdf = g_strv_contains(formats, "pdf");
    options->png = g_strv_contains(formats, "png");
    folder_create(folder);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const GPtrArray *figures =
        html || options->svg || options->pdf || options->png ? figures_write(analysis, options, folder) : none;
    if (g_strv_contains(formats, "csv"))
        csv_write(analysis, folder);
    if (g_strv_contains(formats, "tex"))
        latex_write(analysis, options->pdf ? figures : none, folder);
    if (html)
        page_write(analysis, figures, folder);
    printf("The report is in %s%s\n", folder, html ? "; open index.html" : "");
}

int report_command(char **words)
{
    Method method = default_method;
    FigureOptions figures = {.iteration_name = "iteration", .width_inches = 6.5};
    const char *output = NULL, *baseline = NULL, *delta = NULL, *steady = NULL, *list = "html,svg,pdf,tex,csv";
    int window = 0;
    gboolean by_time = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "where to write (report/ in the results, or warmup-report)",
         "FOLDER"},
        {"formats", 'f', 0, G_OPTION_ARG_STRING, &list, "of html, svg, pdf, png, tex and csv, or none (all but png)",
         "LIST"},
        {"baseline", 'b', 0, G_OPTION_ARG_STRING, &baseline, "what to compare with", "VM"},
        {"delta", 0, 0, G_OPTION_ARG_STRING, &delta, "segments are alike within this (the less of 1ms and 5%)",
         "TIME|SHARE"},
        {"steady", 0, 0, G_OPTION_ARG_STRING, &steady, "of a run, at its end, that must be steady (25%)", "SHARE"},
        {"penalty", 0, 0, G_OPTION_ARG_DOUBLE, &method.penalty, "for a changepoint, times log n (15)", "NUMBER"},
        {"window", 0, 0, G_OPTION_ARG_INT, &window, "for outliers; 1 finds none (a tenth of the run, at most 200)",
         "N"},
        {"width", 0, 0, G_OPTION_ARG_DOUBLE, &figures.width_inches, "of the figures (6.5; a column is about 3.3)",
         "INCHES"},
        {"by-time", 0, 0, G_OPTION_ARG_NONE, &by_time, "draw curves over the time since launch", NULL},
        {"iteration-name", 0, 0, G_OPTION_ARG_STRING, &figures.iteration_name, "for the axes, such as request", "WORD"},
        {0},
    };
    char **inputs = parse_options(
        words, "kiln-warmup report",
        "An INPUT is a folder of results, JMH's JSON, ReBench's data or a CSV file. NAME= names its VM.", entries);
    adjust_method(&method, delta, steady, window);
    if (!(figures.width_inches >= 2.5 && figures.width_inches <= 30))
        die("--width must be from 2.5 to 30 inches");
    figures.by_time = by_time;
    g_auto(GStrv) formats = parse_formats(list);

    Analysis analysis = analyse(read_inputs(inputs), &method, baseline);
    terminal_print(&analysis);
    g_autofree char *folder = output ? g_strdup(output) : default_output(inputs);
    if (!g_strv_contains((const char *const *)formats, "none"))
        write_files(&analysis, (const char *const *)formats, &figures, folder);
    return 0;
}

int import_command(char **words)
{
    const char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "a new folder (imported.results)", "FOLDER"}, {0}};
    char **inputs = parse_options(words, "kiln-warmup import",
                                  "An INPUT is JMH's JSON, ReBench's data or a CSV file. NAME= names its VM.", entries);
    output = output ? output : "imported.results";
    g_autoptr(GDir) existing = g_dir_open(output, 0, NULL);
    if (existing && g_dir_read_name(existing))
        die("%s is not empty; choose another --output", output);
    g_autoptr(GPtrArray) runs = read_inputs(inputs);
    EACH(Run, run, runs)
        if (run->folder)
            die("%s is in the results format already; `report` takes several folders at once", run->folder);
    EACH(Run, run, runs) {
        run->folder = g_strdup_printf("%s/runs/%07u", output, run_index);
        folder_create(run->folder);
        run_write_iterations(run);
        run_write_record(run);
    }
    printf("%u runs are in %s\n", runs->len, output);
    return 0;
}
