/* JMH's `-rf json`: a fork is a run, and an iteration's time is that of one operation in it. */
#include "tools/warmup/results/results.h"

#include <math.h>

/* Keys as JMH spells them, or in another case. */
static json_t *member(json_t *object, const char *wanted)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
        if (!g_ascii_strcasecmp(key, wanted))
            return value;
    return NULL;
}

static const char *text_of(json_t *object, const char *key)
{
    const char *text = json_string_value(member(object, key));
    return text ? text : "";
}

/* The file's name is the VM's, since two files of one VM usually differ in what the user wants to compare. */
static char *vm_name(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

static char *benchmark_name(json_t *result, bool with_mode)
{
    GString *name = g_string_new(text_of(result, "benchmark"));
    const char *key;
    json_t *value, *parameters = member(result, "params");
    json_object_foreach(parameters, key, value) {
        char *spelt = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append_printf(name, " %s=%s", key, json_is_string(value) ? json_string_value(value) : spelt);
        free(spelt);
    }
    if (json_integer_value(member(result, "threads")) > 1)
        g_string_append_printf(name, " threads=%lld", json_integer_value(member(result, "threads")));
    if (with_mode)
        g_string_append_printf(name, " %s", text_of(result, "mode"));
    return g_string_free(name, false);
}

/* A number, or in the sample mode a histogram of [value, count]. */
static double score_of(const json_t *iteration)
{
    if (!json_is_array(iteration))
        return json_is_number(iteration) ? json_number_value(iteration) : NAN;
    double sum = 0, count = 0;
    JSON_EACH(bin, iteration) {
        sum += json_number_value(json_array_get(bin, 0)) * json_number_value(json_array_get(bin, 1));
        count += json_number_value(json_array_get(bin, 1));
    }
    return count ? sum / count : NAN;
}

static void import_result(GPtrArray *runs, const char *path, json_t *result, bool with_mode)
{
    g_autofree char *name = benchmark_name(result, with_mode), *vm = vm_name(path);
    json_t *metric = member(result, "primaryMetric"), *forks = member(metric, "rawData");
    if (!json_array_size(forks))
        forks = member(metric, "rawDataHistogram");
    if (!json_array_size(forks))
        die("%s: %s has no rawData", path, name);
    g_auto(GStrv) unit = g_strsplit(text_of(metric, "scoreUnit"), "/", 2);
    bool is_rate = unit[0] && !g_ascii_strcasecmp(unit[0], "ops");
    double unit_ns = g_strv_length(unit) == 2 ? unit_in_ns(unit[is_rate]) : 0, period_ns;
    if (!unit_ns)
        die("%s: %s: '%s' is neither a time an operation nor operations in a time", path, name,
            text_of(metric, "scoreUnit"));

    JSON_EACH(scores, forks) {
        Run *run = run_new("", name, vm, scores_index + 1);
        g_ptr_array_add(runs, run);
        run->count = json_array_size(scores);
        run->columns[COLUMN_WALL] = g_new(double, run->count);
        if (!run->count)
            die("%s: %s: fork %zu has no iterations", path, name, scores_index + 1);
        JSON_EACH(iteration, scores) {
            double score = score_of(iteration), ns = is_rate ? unit_ns / score : unit_ns * score;
            if (!isfinite(ns) || ns < 0)
                die("%s: %s: iteration %zu of fork %zu has no usable score", path, name, iteration_index + 1,
                    scores_index + 1);
            run->columns[COLUMN_WALL][iteration_index] = ns;
        }
        g_autofree char *version = g_strconcat(text_of(result, "vmName"), " ", text_of(result, "vmVersion"), NULL);
        json_set_text(run->record, "vm_version", g_strstrip(version));
        json_set_text(run->record, "java", text_of(result, "jvm"));
        json_set_text(run->record, "source", path);
        json_set_text(run->record, "workload", path); /* or a/jmh-result.json would pool with b/jmh-result.json */
        json_object_set(run->record, "flags", member(result, "jvmArgs"));
        json_object_set(run->record, "unrecorded_iterations", member(result, "warmupIterations"));
        if (g_ascii_strcasecmp(text_of(result, "mode"), "ss") &&
            duration_parse(text_of(result, "measurementTime"), 0, &period_ns))
            json_object_set_new(run->record, "period_ns", json_integer(period_ns));
    }
}

void import_jmh(GPtrArray *runs, const char *path, const char *text)
{
    json_error_t error;
    json_auto_t *results = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!results)
        die("%s:%d: %s", path, error.line, error.text);
    if (json_is_object(results))
        results = json_pack("[o]", results);
    bool several_modes = false;
    JSON_EACH(result, results) {
        if (!*text_of(result, "benchmark") || !member(result, "primaryMetric"))
            die("%s: result %zu has no benchmark or no primaryMetric, so this is not JMH's JSON; for kiln-warmup's own "
                "results, name their folder",
                path, result_index + 1);
        several_modes |= g_ascii_strcasecmp(text_of(result, "mode"), text_of(json_array_get(results, 0), "mode")) != 0;
    }
    JSON_EACH(result, results)
        import_result(runs, path, result, several_modes);
}
