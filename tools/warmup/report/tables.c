/* The report's tables, as text for people. */
#include "tools/warmup/report/report.h"

#include <math.h>

static void cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void cell(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(table->rows->pdata[table->rows->len - 1], printable(text));
}

static void owned_cell(Table *table, char *text)
{
    cell(table, "%s", text);
    g_free(text);
}

static void row(Table *table, const Analysis *analysis, const char *machine, const char *benchmark, const char *vm)
{
    g_ptr_array_add(table->rows, g_ptr_array_new());
    if (analysis->several_machines)
        cell(table, "%s", *machine ? machine : "unknown");
    cell(table, "%s", benchmark);
    cell(table, "%s", vm);
}

static Table *table_new(const Analysis *analysis, const char *key, const char *title, guint text_columns,
                        const char *const *headings)
{
    Table *table = g_new(Table, 1);
    *table = (Table){key, title, NULL, g_ptr_array_new(), 2 + analysis->several_machines + text_columns};
    row(table, analysis, "machine", "benchmark", "VM");
    for (; *headings; headings++)
        cell(table, "%s", *headings);
    return table;
}

/* "1.23 ms (1.20–1.31)": the ends are in the value's unit. */
static char *duration_range_text(Estimate ns)
{
    g_autofree char *value = duration_text(ns.value);
    const char *unit = strchr(value, ' ');
    if (!unit || isnan(ns.low))
        return g_steal_pointer(&value);
    g_autofree char *low = number_text(ns.low / unit_in_ns(unit + 1)),
                    *high = number_text(ns.high / unit_in_ns(unit + 1));
    return g_strdup_printf("%s (%s–%s)", value, low, high);
}

static char *class_text(const Series *series)
{
    static const char *const letters[SHAPE_COUNT] = {"F", "W", "S", "N", "T"};
    GString *text = g_string_new(series_class(series));
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        if (series->shapes[shape] && series->shapes[shape] < series->trials->len)
            g_string_append_printf(text, " %zu%s", series->shapes[shape], letters[shape]);
    return g_string_free(text, false);
}

static Table *summary_table(const Analysis *analysis)
{
    Table *table = table_new(analysis, "summary", "Warm-up", 1,
                             (const char *[]){"class", "runs", "steady at", "after", "steady time", NULL});
    table->caption =
        "Each run is flat (F), warmup (W), slowdown (S) or has no steady state (N). The iteration at which it is "
        "steady, "
        "and the time until then, are medians. The steady time is an iteration's mean, with its 95% interval.";
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series) {
            row(table, analysis, group->machine, group->benchmark, series->vm);
            owned_cell(table, class_text(series));
            cell(table, series->failed ? "%u of %zu" : "%u", series->trials->len, series->trials->len + series->failed);
            cell(table, isnan(series->steady_iteration.value) ? "–" : "%.0f", series->steady_iteration.value);
            owned_cell(table, duration_text(series->time_to_steady_ns.value));
            owned_cell(table, duration_range_text(series->means[METRIC_STEADY]));
        }
    return table;
}

static Table *latency_table(const Analysis *analysis)
{
    Table *table = table_new(analysis, "latency", "Latency by phase", 1,
                             (const char *[]){"phase", "iterations", "p50", "p99", NULL});
    table->caption = "Percentiles over the iterations of all runs, outliers included.";
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
                if (!series->latency[phase].iterations)
                    continue;
                row(table, analysis, group->machine, group->benchmark, series->vm);
                cell(table, "%s", phase_names[phase]);
                cell(table, "%zu", series->latency[phase].iterations);
                owned_cell(table, duration_text(series->latency[phase].p50_ns));
                owned_cell(table, duration_text(series->latency[phase].p99_ns));
            }
    return table;
}

static void ratio_cells(Table *table, Metric metric, const Comparison *comparison)
{
    Estimate speedup = comparison->speedup;
    g_autofree char *value = number_text(speedup.value), *low = number_text(speedup.low),
                    *high = number_text(speedup.high);
    cell(table, "%s", metric_headings[metric]);
    cell(table, "%s", isnan(speedup.value) ? "–" : verdict_names[comparison_verdict(comparison)]);
    cell(table, isnan(speedup.value) ? "%s" : isnan(speedup.low) ? "%s×" : "%s× (%s–%s)", value, low, high);
    cell(table, comparison->noise >= 0 ? "±%.1f%%" : "–", comparison->noise * 100);
}

/* A baseline that is alone still shows its noise. */
static bool is_worth_a_row(const Group *group, const Series *series, Metric metric)
{
    if (series == group->baseline)
        return group->series->len == 1 && !isnan(series->comparisons[metric].noise);
    return !isnan(series->comparisons[metric].speedup.value);
}

static Table *ratio_table(const Analysis *analysis)
{
    Table *table = table_new(analysis, "ratios", "Speed-ups", 2,
                             (const char *[]){"measure", "difference", "speed-up", "A/A noise", NULL});
    table->caption = g_strdup_printf(
        "The time of %s over the VM's, with its 95%% interval. The noise floor compares %s with itself. A "
        "difference inside it, or with 1 in its interval, is none.",
        analysis->baseline, analysis->baseline);
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            for (Metric m = 0; m < METRIC_COUNT; m++) {
                if (!is_worth_a_row(group, series, m))
                    continue;
                row(table, analysis, group->machine, group->benchmark, series->vm);
                ratio_cells(table, m, &series->comparisons[m]);
            }
    EACH(Overall, overall, analysis->overalls)
        for (Metric m = 0; m < METRIC_COUNT; m++) {
            if (isnan(overall->comparisons[m].speedup.value))
                continue;
            g_autofree char *name = g_strdup_printf("geomean of %zu", overall->benchmarks);
            row(table, analysis, overall->machine, name, overall->vm);
            ratio_cells(table, m, &overall->comparisons[m]);
        }
    return table;
}

static Table *failure_table(const Analysis *analysis)
{
    Table *table = table_new(analysis, "failures", "Failed runs", 3, (const char *[]){"run", "status", "detail", NULL});
    table->caption = "No figure includes these. Each run's folder has what it printed, in output.txt.";
    EACH(Run, run, analysis->failures) {
        row(table, analysis, run_machine(run), json_text(run->record, "benchmark"), json_text(run->record, "vm"));
        cell(table, "%" PRId64, json_whole(run->record, "run"));
        cell(table, "%s", json_text(run->record, "status"));
        cell(table, "%s", json_text(run->record, "detail"));
    }
    return table;
}

GPtrArray *tables_build(const Analysis *analysis)
{
    Table *all[] = {summary_table(analysis), latency_table(analysis), ratio_table(analysis), failure_table(analysis)};
    GPtrArray *tables = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i]->rows->len > 1)
            g_ptr_array_add(tables, all[i]);
    return tables;
}
