/* A table with a row for each iteration: ReBench's data, this command's iterations.csv, or one made by hand. */
#include "tools/warmup/results/results.h"
#include "tools/warmup/results/sheet.h"

/* In ReBench's order, which is all that a file of its early versions has to go by. The six after VM are its ways of
 * running one benchmark differently. */
#define FOR_EACH_FIELD(X)                          \
    X(RUN, "run", "invocation", "fork", "process") \
    X(ITERATION, "iteration")                      \
    X(VALUE, "value", "time", "values", "times")   \
    X(UNIT, "unit")                                \
    X(CRITERION, "criterion")                      \
    X(BENCHMARK, "benchmark")                      \
    X(VM, "vm", "executor", "jvm")                 \
    X(SUITE, "suite")                              \
    X(ARGUMENTS, "extraargs")                      \
    X(CORES, "cores")                              \
    X(SIZE, "inputsize")                           \
    X(VARIABLE, "varvalue")                        \
    X(TAG, "tag")                                  \
    X(MACHINE, "machine")                          \
    X(STATUS, "status")
#define AS_FIELD(name, ...) FIELD_##name,
#define AS_HEADINGS(name, ...) [FIELD_##name] = {__VA_ARGS__},
typedef enum { FOR_EACH_FIELD(AS_FIELD) FIELD_COUNT } Field;
static const char *const headings[FIELD_COUNT][5] = {FOR_EACH_FIELD(AS_HEADINGS)};
static const Field variants[] = {FIELD_SUITE, FIELD_ARGUMENTS, FIELD_CORES, FIELD_SIZE, FIELD_VARIABLE, FIELD_TAG};

typedef struct {
    int column[FIELD_COUNT]; /* or -1 */
    double unit_ns;          /* if the time's heading names it */
} Layout;

typedef struct {
    double iteration, ns;
    size_t line;
} Point;

typedef struct {
    const char *cells[FIELD_COUNT]; /* of its first row */
    double number;
    GArray *points;
} Process;

/* "wall_ns", "time (ms)", "seconds" */
static double unit_of_heading(const char *cell)
{
    static const char *const prefixes[] = {"wall", "time", "value"};
    /* These only look like units: a minimum, a date, and plurals. */
    static const char *const others[] = {"min", "m", "h", "hr", "day", "times", "values", NULL};
    g_autofree char *word = g_ascii_strdown(cell, -1), *simple = simplified(cell);
    if (g_strv_contains(others, word))
        return 0;
    const char *heading = simple;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(heading, prefixes[i]))
            heading += strlen(prefixes[i]);
    return unit_in_ns(heading);
}

static bool read_header(const Sheet *sheet, Layout *layout)
{
    const char *twins[2] = {0};
    *layout = (Layout){0};
    memset(layout->column, -1, sizeof layout->column);
    for (guint i = 0; i < sheet->cells->len; i++) {
        g_autofree char *heading = simplified(sheet_cell(sheet, i));
        double unit_ns = unit_of_heading(sheet_cell(sheet, i));
        for (Field f = 0; f < FIELD_COUNT; f++) {
            if (!g_strv_contains(headings[f], heading) && !(f == FIELD_VALUE && unit_ns))
                continue;
            if (layout->column[f] >= 0) {
                twins[0] = sheet_cell(sheet, layout->column[f]);
                twins[1] = sheet_cell(sheet, i);
            }
            layout->column[f] = i;
            layout->unit_ns += unit_ns;
        }
    }
    bool is_header = layout->column[FIELD_VALUE] >= 0 && layout->column[FIELD_BENCHMARK] >= 0;
    if (is_header && twins[0])
        die("%s:%zu: the columns '%s' and '%s' mean the same; keep one", sheet->path, sheet->line, twins[0], twins[1]);
    return is_header;
}

static bool assume_rebench(const Sheet *sheet, Layout *layout)
{
    for (Field f = 0; f < FIELD_COUNT; f++)
        layout->column[f] = f <= FIELD_VARIABLE ? (int)f : -1;
    layout->unit_ns = 0;
    return sheet->cells->len > FIELD_SUITE && g_ascii_isdigit(*sheet_cell(sheet, FIELD_RUN)) &&
           !g_ascii_strcasecmp(sheet_cell(sheet, FIELD_CRITERION), "total") &&
           unit_in_ns(sheet_cell(sheet, FIELD_UNIT));
}

/* Leaves the sheet at the header, below any title. Each line is tried with each separator. */
static Layout find_layout(Sheet *sheet)
{
    g_autofree char *path = g_strdup(sheet->path);
    char *start = sheet->rest;
    size_t number = 1;
    for (char *line = start; *line; number++) {
        size_t length = strcspn(line, "\n"), quotes = 0;
        for (size_t i = 0; i < length; i++)
            quotes += line[i] == '"';
        for (const char *separator = "\t;,|"; *separator && quotes % 2 == 0; separator++) {
            g_autofree char *copy = g_strndup(line, length);
            Sheet trial = {path, copy, *separator, number, number, sheet->cells};
            Layout layout;
            if (!memchr(line, *separator, length) || !sheet_next_row(&trial))
                continue;
            bool has_header = read_header(&trial, &layout);
            if (!has_header && !assume_rebench(&trial, &layout))
                continue;
            sheet->separator = *separator;
            sheet->rest = has_header ? line : start;
            sheet->next_line = has_header ? number : 1;
            if (has_header && layout.column[FIELD_UNIT] < 0 && !layout.unit_ns)
                die("%s:%zu: the times have no unit; add a column 'unit', or name theirs as in 'wall_ms'", path,
                    number);
            return layout;
        }
        line += length + (line[length] != '\0');
    }
    die("%s:1: this is neither JMH's JSON nor a table: no line has the headings 'benchmark' and 'value' (or 'wall_ns', "
        "'seconds' and the like) with tabs, commas or semicolons between them",
        path);
}

/* Takes off the apostrophe that keeps a spreadsheet from running a name. */
static const char *unguarded(const char *cell)
{
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1]));
}

static void read_point(const Sheet *sheet, const Layout *layout, GPtrArray *processes, GHashTable *by_key, GString *key)
{
    Process row = {.number = 1};
    for (Field f = 0; f < FIELD_COUNT; f++) {
        if (layout->column[f] >= (int)sheet->cells->len && f <= FIELD_VM)
            die("%s:%zu: the row ends before its '%s'", sheet->path, sheet->line, headings[f][0]);
        row.cells[f] = unguarded(sheet_cell(sheet, layout->column[f]));
    }
    bool repeats_header =
        !g_ascii_strcasecmp(row.cells[FIELD_BENCHMARK], "benchmark") && !g_ascii_isdigit(*row.cells[FIELD_VALUE]);
    if (repeats_header)
        return;
    for (Field f = FIELD_CRITERION; f <= FIELD_VM; f++)
        if (layout->column[f] >= 0 && !*row.cells[f])
            die("%s:%zu: the %s is empty", sheet->path, sheet->line, headings[f][0]);
    if (*row.cells[FIELD_CRITERION] && g_ascii_strcasecmp(row.cells[FIELD_CRITERION], "total"))
        return;
    double unit_ns = layout->unit_ns ? layout->unit_ns : unit_in_ns(row.cells[FIELD_UNIT]);
    if (!unit_ns)
        die("%s:%zu: '%s' is not a unit of time", sheet->path, sheet->line, row.cells[FIELD_UNIT]);
    if (layout->column[FIELD_RUN] >= 0)
        row.number = sheet_number(sheet, layout->column[FIELD_RUN], "run");

    g_string_append_len(g_string_truncate(key, 0), (const char *)&row.number, sizeof row.number);
    for (Field f = FIELD_BENCHMARK; f < FIELD_COUNT; f++)
        g_string_append_len(key, row.cells[f], strlen(row.cells[f]) + 1);
    Process *process = g_hash_table_lookup(by_key, key);
    if (!process) {
        row.points = g_array_new(false, false, sizeof(Point));
        process = g_memdup2(&row, sizeof row);
        g_ptr_array_add(processes, process);
        g_hash_table_insert(by_key, g_string_new_len(key->str, key->len), process);
    }
    int iteration = layout->column[FIELD_ITERATION];
    Point point = {iteration < 0 ? process->points->len : sheet_number(sheet, iteration, "iteration"),
                   sheet_number(sheet, layout->column[FIELD_VALUE], "time") * unit_ns, sheet->line};
    g_array_append_val(process->points, point);
}

/* Whether some VM runs some benchmark with two values of the field, which must then be part of the name. */
static bool tells_apart(const GPtrArray *processes, Field field)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < processes->len; i++) {
        const char *const *cells = ((Process *)processes->pdata[i])->cells;
        char *key = g_strconcat(cells[FIELD_BENCHMARK], "\n", cells[FIELD_VM], NULL);
        const char *before = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, (char *)cells[field]);
        if (before && !g_str_equal(before, cells[field]))
            return true;
    }
    return false;
}

static int by_iteration(const void *a, const void *b)
{
    double first = ((const Point *)a)->iteration, second = ((const Point *)b)->iteration;
    return (first > second) - (first < second);
}

/* Every run must count from this, without a gap. */
static double first_iteration(const GPtrArray *processes)
{
    double first = G_MAXDOUBLE;
    for (guint p = 0; p < processes->len; p++) {
        const GArray *points = ((Process *)processes->pdata[p])->points;
        for (guint i = 0; i < points->len; i++)
            first = MIN(first, g_array_index(points, Point, i).iteration);
    }
    return first;
}

static Run *as_run(const Process *process, const char *path, const bool *in_name, double first)
{
    g_autoptr(GString) name = g_string_new(process->cells[FIELD_BENCHMARK]);
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++)
        if (in_name[v] && *process->cells[variants[v]])
            g_string_append_printf(name, " %s", process->cells[variants[v]]);
    const char *vm = process->cells[FIELD_VM], *status = process->cells[FIELD_STATUS];
    Run *run = run_new(process->cells[FIELD_MACHINE], name->str, *vm ? vm : "vm", process->number);
    json_set_text(run->record, "source", path);
    if (*status && g_ascii_strcasecmp(status, STATUS_OK))
        run_fail(run, status, "as %s says", path);

    g_array_sort(process->points, by_iteration);
    const Point *points = (const Point *)process->points->data;
    run->count = process->points->len;
    run->columns[COLUMN_WALL] = g_new(double, run->count);
    for (size_t i = 0; i < run->count; i++) {
        if (i && points[i].iteration == points[i - 1].iteration)
            die("%s:%zu: iteration %g of this run is on line %zu already", path, points[i].line, points[i].iteration,
                points[i - 1].line);
        if (points[i].iteration != first + i)
            die("%s:%zu: this run of '%s' has no iteration %g; is a row missing, or a name spelt in two ways?", path,
                points[i].line, name->str, first + i);
        run->columns[COLUMN_WALL][i] = points[i].ns;
    }
    return run;
}

static void free_key(void *key)
{
    g_string_free(key, true);
}

void import_table(GPtrArray *runs, const char *path, char *text)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new(), processes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_key, NULL);
    g_autoptr(GString) key = g_string_new("");
    Sheet sheet = {.path = path, .rest = text, .cells = cells};
    Layout layout = find_layout(&sheet);
    for (guint width = 0; sheet_next_row(&sheet);) {
        if (sheet_cell(&sheet, 0)[0] == '#' && !*sheet_cell(&sheet, layout.column[FIELD_VALUE]))
            continue; /* a comment that a spreadsheet has saved as a row */
        width = width ? width : cells->len;
        for (guint i = width; i < cells->len && sheet.separator != '\t'; i++)
            if (*sheet_cell(&sheet, i))
                die("%s:%zu: the row has more cells than the first; quote a cell that holds '%c'", path, sheet.line,
                    sheet.separator);
        read_point(&sheet, &layout, processes, by_key, key);
    }

    double first = first_iteration(processes);
    bool in_name[G_N_ELEMENTS(variants)];
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++)
        in_name[v] = tells_apart(processes, variants[v]);
    for (guint i = 0; i < processes->len; i++) {
        Process *process = processes->pdata[i];
        g_ptr_array_add(runs, as_run(process, path, in_name, first));
        g_array_unref(process->points);
    }
}
