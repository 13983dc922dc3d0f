/* The JSON that page.js reads. It is streamed, since it can have millions of numbers.
 *
 * Every time and every count of events goes in. An iteration's other figures and its events go in while the run's share
 * of a budget lasts, the slow ones first, so that the page of a large experiment still opens. */
#include "tools/warmup/report/report.h"

#include <math.h>

enum { BUDGET = 500000, LEAST_BUDGET_OF_A_RUN = 300, COST_OF_FIGURES = 3 };

typedef struct {
    FILE *file;
    GHashTable *text_numbers;
    GPtrArray *texts;
    size_t budget; /* of each run, in events */
} Writer;

typedef struct {
    size_t iteration;
    double ns;
} Ranked;

/* No "<" is left, so no text can end the script. */
static void write_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || strchr("\"\\<", *at))
            fprintf(file, "\\u%04x", *at);
        else
            putc_unlocked(*at, file);
    fputc('"', file);
}

static guint text_number(Writer *writer, const char *text)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->text_numbers, text));
    if (!number) {
        g_ptr_array_add(writer->texts, g_strdup(text));
        number = writer->texts->len;
        g_hash_table_insert(writer->text_numbers, writer->texts->pdata[number - 1], GUINT_TO_POINTER(number));
    }
    return number - 1;
}

static int slowest_first(const void *a, const void *b)
{
    double first = ((const Ranked *)a)->ns, second = ((const Ranked *)b)->ns;
    return (first < second) - (first > second);
}

/* For each iteration, an array for its events if it is chosen. Outliers get half of the budget, or the first iterations
 * would take it all. */
static GPtrArray *choose_iterations(const Trial *trial, const int32_t *counts, size_t budget, size_t most_listed)
{
    size_t count = trial->run->count, spent = 0;
    GPtrArray *chosen = g_ptr_array_new();
    g_ptr_array_set_size(chosen, count);
    if (!trial->run->columns[COLUMN_START])
        return chosen;
    g_autoptr(GArray) times =
        g_array_append_vals(g_array_new(false, false, sizeof(double)), trial->run->columns[COLUMN_WALL], count);
    double threshold = quantile((double *)times->data, count, fmax(1 - (double)budget / COST_OF_FIGURES / count, 0));
    g_autoptr(GArray) ranking = g_array_new(false, false, sizeof(Ranked));
    for (size_t i = 0; i < count; i++)
        if (trial->curve.is_outlier[i] || trial->run->columns[COLUMN_WALL][i] >= threshold)
            g_array_append_val(ranking, ((Ranked){i, trial->run->columns[COLUMN_WALL][i]}));
    g_array_sort(ranking, slowest_first);
    for (int any = 0; any <= 1; any++)
        for (guint r = 0; r < ranking->len && spent < (any ? budget : budget / 2); r++) {
            size_t i = g_array_index(ranking, Ranked, r).iteration, events = 0;
            if (chosen->pdata[i] || !(any || trial->curve.is_outlier[i]))
                continue;
            for (Lane kind = 0; kind < LANE_COUNT; kind++)
                events += counts[kind * count + i];
            chosen->pdata[i] = g_ptr_array_new();
            spent += COST_OF_FIGURES + MIN(events, most_listed);
        }
    return chosen;
}

/* Those most likely to explain a slow iteration first. */
static int by_weight(const void *a, const void *b)
{
    static const int ranks[LANE_COUNT] = {
        [LANE_COLLECTION] = 0, [LANE_DEOPT] = 1, [LANE_COMPILE] = 2, [LANE_OTHER] = 3};
    const Event *first = *(Event *const *)a, *second = *(Event *const *)b;
    if (first->kind != second->kind)
        return ranks[first->kind] - ranks[second->kind];
    return (first->duration_ns < second->duration_ns) - (first->duration_ns > second->duration_ns);
}

/* [figures..., [[microseconds from the iteration's start, microseconds long, kind, text]...]] */
static void write_detail(Writer *writer, const Run *run, size_t iteration, GPtrArray *events, size_t most_listed)
{
    fprintf(writer->file, "\"%zu\":[", iteration);
    for (Column c = 0; c < COLUMN_COUNT; c++)
        if (run->columns[c] && isfinite(run->columns[c][iteration]))
            fprintf(writer->file, "%" PRId64 ",", (int64_t)run->columns[c][iteration]);
        else
            fputs("null,", writer->file);
    fputc('[', writer->file);
    g_ptr_array_sort(events, by_weight);
    for (guint i = 0; i < MIN(events->len, most_listed); i++) {
        const Event *event = events->pdata[i];
        fprintf(writer->file, "%s[%" PRId64 ",%" PRId64 ",%d,%u]", i ? "," : "",
                (event->start_ns - (int64_t)run->columns[COLUMN_START][iteration]) / 1000, event->duration_ns / 1000,
                event->kind, text_number(writer, event->text));
    }
    fputs("]]", writer->file);
}

static void write_events(Writer *writer, const Trial *trial)
{
    const Run *run = trial->run;
    Timeline timeline = timeline_read(run);
    int32_t *counts = events_by_iteration(run, &timeline);
    fprintf(writer->file, "\"logged\":%s,\"lanes\":[", timeline.events->len ? "true" : "false");
    for (Lane kind = 0; kind < LANE_COUNT; kind++) { /* pairs: an iteration, and the count from there on */
        fputs(kind ? ",[0,0" : "[0,0", writer->file);
        const int32_t *lane = counts + kind * run->count;
        for (size_t i = 0; i < run->count; i++)
            if (lane[i] != (i ? lane[i - 1] : 0))
                fprintf(writer->file, ",%zu,%d", i, lane[i]);
        fputc(']', writer->file);
    }

    size_t most_listed = writer->budget / 20;
    g_autoptr(GPtrArray) chosen = choose_iterations(trial, counts, writer->budget, most_listed);
    for (guint e = 0; e < timeline.events->len; e++) {
        Event *event = &g_array_index(timeline.events, Event, e);
        for (Overlap overlap = event_overlap(run, event); overlap.first < overlap.end; overlap.first++)
            if (chosen->pdata[overlap.first])
                g_ptr_array_add(chosen->pdata[overlap.first], event);
    }
    fputs("],\"details\":{", writer->file);
    const char *comma = "";
    EACH(GPtrArray, events, chosen) {
        fputs(comma, writer->file);
        write_detail(writer, run, events_index, events, most_listed);
        g_ptr_array_unref(events);
        comma = ",";
    }
    fputc('}', writer->file);
    g_free(counts);
    timeline_free(&timeline);
}

static void write_trial(Writer *writer, const Trial *trial, bool is_median)
{
    FILE *file = writer->file;
    const Run *run = trial->run;
    const double *times = run->columns[COLUMN_WALL];
    double fastest = INFINITY;
    for (size_t i = 0; i < run->count; i++)
        fastest = times[i] ? fmin(fastest, times[i]) : fastest;
    double unit_ns = isinf(fastest) ? 1 : pow(10, floor(log10(fastest)) - 3); /* four digits, or more */
    fprintf(file, "{\"number\":%" PRId64 ",\"median\":%d,\"shape\":\"%s\",\"steady\":%zu,\"unit\":%g,\"folder\":",
            json_whole(run->record, "run"), is_median, shape_names[trial->curve.shape], trial->curve.steady_start,
            unit_ns);
    write_string(file, run->folder ? run->folder : "");
    fputs(",\"times\":[", file);
    for (size_t i = 0; i < run->count; i++)
        fprintf(file, i ? ",%lld" : "%lld", llround(times[i] / unit_ns));
    fputs("],\"outliers\":[", file);
    for (size_t i = 0, found = 0; i < run->count; i++)
        if (trial->curve.is_outlier[i])
            fprintf(file, found++ ? ",%zu" : "%zu", i);
    fputs("],\"segments\":[", file);
    for (guint i = 0; i < trial->curve.segments->len; i++) {
        const Segment *segment = &g_array_index(trial->curve.segments, Segment, i);
        fprintf(file, "%s[%zu,%zu,%.6g]", i ? "," : "", segment->start, segment->end, segment->mean);
    }
    fputs("],", file);
    write_events(writer, trial);
    fputs("}\n", file);
}

static void write_strings(FILE *file, const char *key, const char *const *texts, size_t count)
{
    fprintf(file, ",\"%s\":[", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", file);
        write_string(file, texts[i]);
    }
    fputc(']', file);
}

void page_write_data(FILE *file, const Analysis *analysis)
{
    size_t runs = 1;
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series)
            runs += series->trials->len;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {file, numbers, texts, MAX(BUDGET / runs, LEAST_BUDGET_OF_A_RUN)};

    fputs("{\"series\":[", file); /* in the order of the page's articles */
    EACH(Group, group, analysis->groups)
        EACH(Series, series, group->series) {
            const Trial *median = series_median_trial(series);
            fputs(group_index || series_index ? ",[" : "[", file);
            EACH_TRIAL(trial, series) {
                fputs(trial == (Trial *)series->trials->data ? "" : ",", file);
                write_trial(&writer, trial, trial == median);
            }
            fputc(']', file);
        }
    fputc(']', file);
    write_strings(file, "columns", column_names, COLUMN_COUNT);
    write_strings(file, "kinds", lane_names, LANE_COUNT);
    write_strings(file, "texts", (const char *const *)texts->pdata, texts->len);
    fputc('}', file);
}
