/* One HTML file that needs nothing else. This writes its tables and figures; page.js draws the runs from the data. */
#include "tools/warmup/report/report.h"

#include "tools/warmup/base/embedded.h"

#include <math.h>

#define PAGE_FILE "index.html"

/* Every string among the arguments is escaped. */
static void html(FILE *file, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void html(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(text, file);
}

static void write_table(FILE *file, const Table *table)
{
    enum { LONGEST_OPEN_TABLE = 25 };
    bool is_open = table->rows->len <= LONGEST_OPEN_TABLE || g_str_equal(table->key, "summary") ||
                   g_str_equal(table->key, "failures");
    html(file, "<details id=\"%s\"%s><summary><h2>%s</h2></summary><p>%s</p>\n<div class=\"wide\"><table>\n",
         table->key, is_open ? " open" : "", table->title, table->caption);
    EACH(GPtrArray, row, table->rows) {
        fputs("<tr>", file);
        const char *tag = row_index ? "td" : "th";
        EACH(char, text, row)
            html(file, text_index < table->text_columns ? "<%s>%s</%s>" : "<%s class=\"number\">%s</%s>", tag, text,
                 tag);
        fputs("</tr>\n", file);
    }
    fputs("</table></div></details>\n", file);
}

static void write_figure(FILE *file, const Figure *figure)
{
    g_autofree char *encoded = g_base64_encode(figure->svg->data, figure->svg->len);
    fprintf(file, "<figure><img src=\"data:image/svg+xml;base64,%s\"", encoded);
    html(file, " alt=\"%s\"><figcaption>%s</figcaption></figure>\n", figure->caption, figure->caption);
}

static void write_fact(FILE *file, const char *name, const char *value)
{
    if (*value)
        html(file, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static void write_set_up(FILE *file, const Series *series)
{
    const json_t *record = series->example->record, *machine = json_object_get(record, "machine");
    g_autofree char *flags = json_join(json_object_get(record, "flags"), " "),
                    *command = json_join(json_object_get(record, "command"), " ");
    double least = NAN, most = NAN;
    EACH_TRIAL(trial, series) {
        const json_t *load = json_object_get(json_object_get(trial->run->record, "machine"), "load_before");
        least = fmin(least, load ? json_number_value(load) : NAN);
        most = fmax(most, load ? json_number_value(load) : NAN);
    }
    g_autofree char *loads =
        isnan(least) ? g_strdup("")
                     : g_strdup_printf("%.2f to %.2f, on %" PRId64 " cores", least, most, json_whole(machine, "cores"));
    fputs("<details><summary>How it was run</summary><dl>", file);
    write_fact(file, "version", json_text(record, "vm_version"));
    write_fact(file, "flags", flags);
    write_fact(file, "cache state", json_text(record, "cache"));
    write_fact(file, "machine", json_text(machine, "name"));
    write_fact(file, "CPU", json_text(machine, "cpu"));
    write_fact(file, "pinned to", json_text(machine, "pinned_cpus"));
    write_fact(file, "governor", json_text(machine, "governor"));
    write_fact(file, "load before runs", loads);
    write_fact(file, "kernel", json_text(machine, "kernel"));
    write_fact(file, "imported from", json_text(record, "source"));
    write_fact(file, "one command", command);
    fputs("</dl></details>\n", file);
}

static void write_group(FILE *file, const Analysis *analysis, guint index, const Figure *figure)
{
    const Group *group = analysis->groups->pdata[index];
    g_autofree char *title = group_title(analysis, group);
    html(file, "<section id=\"benchmark-%u\"><h2>%s</h2>\n", index, title);
    if (figure)
        write_figure(file, figure);
    EACH(Series, series, group->series) {
        html(file, "<article><h3>%s <small>%s</small></h3><div class=\"runs\"></div>", series->vm,
             series_class(series));
        write_set_up(file, series);
        fputs("</article>\n", file);
    }
    fputs("</section>\n", file);
}

void page_write(const Analysis *analysis, const GPtrArray *figures, const char *folder)
{
    FILE *file = file_create(folder, PAGE_FILE);
    fputs(embedded_file("page.html", NULL), file);
    fputs("<nav>", file);
    EACH(Group, group, analysis->groups) {
        g_autofree char *title = group_title(analysis, group);
        html(file, "<a href=\"#benchmark-%u\">%s</a> ", group_index, title);
    }
    fputs("</nav>\n", file);
    EACH(char, text, analysis->notes)
        html(file, "<p class=\"note\">%s</p>\n", text);
    g_autoptr(GHashTable) figure_of = g_hash_table_new(NULL, NULL);
    EACH(Figure, figure, figures)
        if (figure->group)
            g_hash_table_insert(figure_of, (Group *)figure->group, figure);
        else if (figure->on_page)
            write_figure(file, figure);
    g_autoptr(GPtrArray) tables = tables_build(analysis);
    EACH(Table, table, tables)
        write_table(file, table);
    EACH(Group, group, analysis->groups)
        write_group(file, analysis, group_index, g_hash_table_lookup(figure_of, group));

    const Method *method = &analysis->method;
    g_autofree char *delta = duration_text(method->delta_ns),
                    *share = g_strdup_printf("%g%% of the fastest", method->delta_share * 100);
    html(file,
         "<footer>kiln-warmup %s. Changepoints by PELT with a penalty of %g log n. Segments are alike within %s%s%s. A "
         "steady state covers "
         "the last %g%% of a run.</footer>\n<script type=\"application/json\" id=\"data\">",
         KILN_VERSION, method->penalty, isinf(method->delta_ns) ? "" : delta,
         isinf(method->delta_ns) || isinf(method->delta_share) ? "" : ", and ", isinf(method->delta_share) ? "" : share,
         method->steady_share * 100);
    page_write_data(file, analysis);
    fprintf(file, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", embedded_file("page.js", NULL));
    file_close(file, PAGE_FILE);
}
