/* The numbers, unrounded, for R, pandas and spreadsheets. A figure that is missing is an empty cell. */
#include "tools/warmup/report/report.h"

#include <math.h>

/* An apostrophe keeps a spreadsheet from taking a name for a formula. */
static void add_text(GString *row, const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    bool guarded = *start && strchr("=+-@'", *start),
         quoted = strpbrk(text, ",;\"\t\r\n") || *text == ' ' || *text == '#';
    g_string_append(row, quoted ? "\"" : "");
    g_string_append(row, guarded ? "'" : "");
    for (; *text; text++)
        g_string_append_len(row, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    g_string_append(row, quoted ? "\"," : ",");
}

/* By hand, since printf would take most of a report's time. */
static void add_whole(GString *row, int64_t value)
{
    char digits[sizeof "-9223372036854775808,"], *end = digits + sizeof digits, *at = end;
    *--at = ',';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--at = '0' + rest % 10;
    while (rest /= 10);
    if (value < 0)
        *--at = '-';
    g_string_append_len(row, at, end - at);
}

static void add_number(GString *row, double value)
{
    char digits[32] = ",";
    if (fabs(value) < 1e18 && value == (int64_t)value)
        add_whole(row, value);
    else
        g_string_append_len(row, digits, isnan(value) ? 1 : snprintf(digits, sizeof digits, "%.12g,", value));
}

static void add_estimate(GString *row, Estimate estimate)
{
    add_number(row, estimate.value);
    add_number(row, estimate.low);
    add_number(row, estimate.high);
}

static GString *row_new(const char *machine, const char *benchmark, const char *vm)
{
    GString *row = g_string_new("");
    add_text(row, machine);
    add_text(row, benchmark);
    add_text(row, vm);
    return row;
}

static void write_row(FILE *file, GString *row)
{
    row->str[row->len - 1] = '\n';
    fwrite(row->str, 1, row->len, file);
}

static void write_summary(FILE *file, const Analysis *analysis)
{
    fputs("class,runs,failed,flat,warmup,slowdown,no_steady_state,too_short,steady_iteration,steady_iteration_p5,"
          "steady_iteration_p95,"
          "time_to_steady_ns,time_to_steady_p5_ns,time_to_steady_p95_ns",
          file);
    for (Metric m = 0; m < METRIC_COUNT; m++)
        fprintf(file, ",%s_ns,%s_low_ns,%s_high_ns", metric_keys[m], metric_keys[m], metric_keys[m]);
    fputc('\n', file);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series) {
            g_autoptr(GString) row = row_new(group->machine, group->benchmark, series->vm);
            add_text(row, series_class(series));
            add_whole(row, series->trials->len);
            add_whole(row, series->failed);
            for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
                add_whole(row, series->shapes[shape]);
            add_estimate(row, series->steady_iteration);
            add_estimate(row, series->time_to_steady_ns);
            for (Metric m = 0; m < METRIC_COUNT; m++)
                add_estimate(row, series->means[m]);
            write_row(file, row);
        }
}

static void write_latency(FILE *file, const Analysis *analysis)
{
    fputs("phase,iterations,p50_ns,p99_ns\n", file);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
                g_autoptr(GString) row = row_new(group->machine, group->benchmark, series->vm);
                add_text(row, phase_names[phase]);
                add_whole(row, series->latency[phase].iterations);
                add_number(row, series->latency[phase].p50_ns);
                add_number(row, series->latency[phase].p99_ns);
                write_row(file, row);
            }
}

static void write_comparisons(FILE *file, GString *row, const char *baseline, const Comparison *comparisons)
{
    add_text(row, baseline);
    size_t names = row->len;
    for (Metric m = 0; m < METRIC_COUNT; m++) {
        add_text(g_string_truncate(row, names), metric_keys[m]);
        add_estimate(row, comparisons[m].speedup);
        add_number(row, comparisons[m].noise);
        add_text(row, verdict_names[comparison_verdict(&comparisons[m])]);
        write_row(file, row);
    }
    g_string_free(row, true);
}

static void write_ratios(FILE *file, const Analysis *analysis)
{
    fputs("baseline,measure,speedup,low,high,noise,difference\n", file);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            if (group->baseline && series != group->baseline)
                write_comparisons(file, row_new(group->machine, group->benchmark, series->vm), analysis->baseline,
                                  series->comparisons);
    EACH(Overall, overall, analysis->overalls)
        write_comparisons(file, row_new(overall->machine, "", overall->vm), analysis->baseline, overall->comparisons);
}

/* Iterations count from 1, and a changepoint is the last iteration of a segment. */
static void add_curve(GString *row, const Trial *trial)
{
    const Curve *curve = &trial->curve;
    g_autoptr(GString) ends = g_string_new(""), outliers = g_string_new("");
    for (guint i = 0; i + 1 < curve->segments->len; i++)
        g_string_append_printf(ends, i ? " %zu" : "%zu", g_array_index(curve->segments, Segment, i).end);
    for (size_t i = 0; i < trial->run->count; i++)
        if (curve->is_outlier[i])
            g_string_append_printf(outliers, outliers->len ? " %zu" : "%zu", i + 1);
    add_text(row, shape_names[curve->shape]);
    add_number(row, isnan(curve->steady_ns) ? NAN : curve->steady_start + 1.0);
    add_number(row, trial->time_to_steady_ns);
    for (Metric m = 0; m < METRIC_COUNT; m++)
        add_number(row, trial->metrics[m]);
    add_text(row, ends->str);
    add_text(row, outliers->str);
}

static void write_run(FILE *file, const Run *run, const char *vm, const Trial *trial)
{
    enum { CURVE_CELLS = 5 + METRIC_COUNT };
    g_autoptr(GString) row = row_new(run_machine(run), json_text(run->record, "benchmark"), vm);
    add_whole(row, json_whole(run->record, "run"));
    add_text(row, json_text(run->record, "status"));
    add_text(row, json_text(run->record, "detail"));
    add_whole(row, run->count);
    if (trial)
        add_curve(row, trial);
    for (int i = 0; !trial && i < CURVE_CELLS; i++)
        add_text(row, "");
    add_text(row, run->folder ? run->folder : "");
    write_row(file, row);
}

static void write_runs(FILE *file, const Analysis *analysis)
{
    fputs("run,status,detail,iterations,class,steady_iteration,time_to_steady_ns", file);
    for (Metric m = 0; m < METRIC_COUNT; m++)
        fprintf(file, ",%s_ns", metric_keys[m]);
    fputs(",changepoints,outliers,folder\n", file);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            EACH_TRIAL(trial, series)
                write_run(file, trial->run, series->vm, trial);
    EACH(Run, run, analysis->failures)
        write_run(file, run, json_text(run->record, "vm"), NULL);
}

static void write_trial_iterations(FILE *file, GString *row, const Run *run)
{
    size_t names = row->len;
    for (size_t i = 0; i < run->count; i++) {
        add_whole(g_string_truncate(row, names), i + 1);
        for (Column c = 0; c < COLUMN_COUNT; c++)
            add_number(row, run->columns[c] ? run->columns[c][i] : NAN);
        if (run->checksums)
            add_whole(row, run->checksums[i]);
        else
            add_text(row, "");
        write_row(file, row);
    }
}

static void write_iterations(FILE *file, const Analysis *analysis)
{
    fputs("run,iteration,", file);
    for (Column c = 0; c < COLUMN_COUNT; c++)
        fprintf(file, "%s,", column_names[c]);
    fputs("checksum\n", file);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series) {
            int64_t number = 0; /* pooled experiments each count their runs from 1 */
            EACH_TRIAL(trial, series) {
                g_autoptr(GString) row = row_new(group->machine, group->benchmark, series->vm);
                number = MAX(number + 1, json_whole(trial->run->record, "run"));
                add_whole(row, number);
                write_trial_iterations(file, row, trial->run);
            }
        }
}

void csv_write(const Analysis *analysis, const char *folder)
{
    static const struct {
        const char *name;
        void (*write)(FILE *file, const Analysis *analysis);
    } files[] = {{"summary.csv", write_summary},
                 {"latency.csv", write_latency},
                 {"ratios.csv", write_ratios},
                 {"runs.csv", write_runs},
                 {"iterations.csv", write_iterations}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        FILE *file = file_create(folder, files[i].name);
        fputs("machine,benchmark,vm,", file);
        files[i].write(file, analysis);
        file_close(file, files[i].name);
    }
}
