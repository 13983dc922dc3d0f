/* One run's record and iterations, read and written. */
#include "tools/warmup/results/results.h"

#include <math.h>

#define AS_COLUMN_NAME(name, text) [COLUMN_##name] = text,
const char *const column_names[COLUMN_COUNT] = {FOR_EACH_COLUMN(AS_COLUMN_NAME)};

json_t *record_new(void)
{
    return json_pack("{ss si}", "format", "kiln-warmup", "version", RESULTS_VERSION);
}

json_t *record_read(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *text = text_read(path);
    json_error_t error;
    json_t *record = json_loads(text, 0, &error);
    if (!record)
        die("%s:%d: %s", path, error.line, error.text);
    if (!g_str_equal(json_text(record, "format"), "kiln-warmup") || json_whole(record, "version") < 1)
        die("%s: this is not a file of kiln-warmup", path);
    if (json_whole(record, "version") > RESULTS_VERSION)
        die("%s: its format is version %" PRId64 ", and this kiln-warmup reads up to version %d", path,
            json_whole(record, "version"), RESULTS_VERSION);
    return record;
}

Run *run_new(const char *machine, const char *benchmark, const char *vm, int64_t number)
{
    Run *run = g_new0(Run, 1);
    run->record = record_new();
    json_set_text(run->record, "benchmark", benchmark);
    json_set_text(run->record, "vm", vm);
    json_object_set_new(run->record, "run", json_integer(number));
    json_set_text(run->record, "status", STATUS_OK);
    json_object_set_new(run->record, "machine", json_pack("{ss}", "name", machine));
    return run;
}

void run_free(Run *run)
{
    for (Column c = 0; c < COLUMN_COUNT; c++)
        g_free(run->columns[c]);
    g_free(run->checksums);
    g_free(run->folder);
    json_decref(run->record);
    g_free(run);
}

bool run_is_ok(const Run *run)
{
    return g_str_equal(json_text(run->record, "status"), STATUS_OK);
}

const char *run_machine(const Run *run)
{
    return json_text(json_object_get(run->record, "machine"), "name");
}

void run_fail(Run *run, const char *status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_set_text(run->record, "status", status);
    json_set_text(run->record, "detail", detail);
}

void run_write_record(const Run *run)
{
    g_autofree char *path = g_build_filename(run->folder, RUN_FILE, NULL);
    json_object_set_new(run->record, "iterations", json_integer(run->count));
    json_write(path, run->record);
}

/* Nearly every cell is a whole number, and strtod would take most of a report's time. */
static double read_number(char *cell, char **end)
{
    uint64_t whole = 0;
    for (*end = cell; g_ascii_isdigit(**end) && *end - cell < 18; ++*end)
        whole = whole * 10 + (**end - '0');
    return **end == '\t' || **end == '\n' ? whole : g_ascii_strtod(cell, end);
}

/* Returns the next line, or NULL if this one is malformed. */
static char *read_row(Run *run, size_t row, char *at, const GPtrArray *destinations)
{
    for (guint i = 0; i < destinations->len; i++) {
        void *column = destinations->pdata[i];
        bool empty = *at == '\t' || *at == '\n';
        if (!column)
            at += strcspn(at, "\t\n");
        else if (column == run->checksums)
            run->checksums[row] = empty ? 0 : g_ascii_strtoll(at, &at, 10);
        else
            ((double *)column)[row] = empty ? NAN : read_number(at, &at);
        if (*at++ != (i + 1 < destinations->len ? '\t' : '\n'))
            return NULL;
    }
    double wall = run->columns[COLUMN_WALL][row];
    return isfinite(wall) && wall >= 0 ? at : NULL;
}

void run_read_iterations(Run *run)
{
    g_autofree char *path = g_build_filename(run->folder, ITERATIONS_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *text = text_read(path);
    char *at = strchr(text, '\n');
    if (!at)
        return;
    *at++ = '\0';
    size_t lines = 0; /* a last line without its end was cut short by a kill */
    for (const char *end = at; (end = strchr(end, '\n')); end++)
        lines++;

    g_auto(GStrv) headings = g_strsplit(text, "\t", -1);
    g_autoptr(GPtrArray) destinations = g_ptr_array_new();
    for (char **heading = headings; *heading; heading++) {
        void *column = NULL;
        for (Column c = 0; c < COLUMN_COUNT; c++)
            if (g_str_equal(*heading, column_names[c]))
                column = run->columns[c] = g_new(double, lines + 1);
        if (g_str_equal(*heading, "checksum"))
            column = run->checksums = g_new(int64_t, lines + 1);
        g_ptr_array_add(destinations, column);
    }
    if (!run->columns[COLUMN_WALL])
        die("%s:1: there is no column %s", path, column_names[COLUMN_WALL]);
    for (size_t line = 0; line < lines; line++)
        if (*at == '\n')
            at++;
        else if (!(at = read_row(run, run->count++, at, destinations)))
            die("%s:%zu: expected %u numbers with tabs between them", path, line + 2, destinations->len);
}

void run_write_iterations(const Run *run)
{
    FILE *file = file_create(run->folder, ITERATIONS_FILE);
    fprintf(file, "%s\n", column_names[COLUMN_WALL]); /* all that an import has */
    for (size_t i = 0; i < run->count; i++)
        fprintf(file, "%.17g\n", run->columns[COLUMN_WALL][i]);
    file_close(file, ITERATIONS_FILE);
}
