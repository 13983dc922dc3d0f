#include "tools/warmup/base/base.h"

#include <errno.h>
#include <gio/gio.h>
#include <math.h>

static void say(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(message), "\n", -1);
    fflush(stdout);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = printable(g_strdelimit(*line, "\t", ' '));
        fprintf(stderr, "%s%s\n", line == lines ? "kiln-warmup: " : "  ", shown);
    }
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(EXIT_BAD_INPUT);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

char *text_read(const char *path)
{
    char *text;
    gsize size;
    GError *error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error))
        die("%s", error->message);
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff")) {
        g_autofree char *wide = text;
        if (!(text = g_convert(wide, size, "UTF-8", "UTF-16", NULL, &size, &error)))
            die("%s: %s", path, error->message);
    }
    const char *invalid;
    g_utf8_validate_len(text, size, &invalid);
    char *to = text;
    size_t line = 1;
    for (const char *from = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); from < invalid; from++) {
        if (from[0] == '\r' && from[1] == '\n')
            continue;
        *to = *from == '\r' ? '\n' : *from;
        line += *to++ == '\n';
    }
    if (invalid != text + size)
        die("%s:%zu: this is not UTF-8 text; save the file as UTF-8", path, line);
    *to = '\0';
    return text;
}

void file_replace(const char *path, const void *bytes, size_t size)
{
    GError *error = NULL;
    if (!g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
                                  &error))
        die("%s", error->message);
}

FILE *file_create(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "we");
    if (!file)
        die("cannot write %s: %s", path, g_strerror(errno));
    return file;
}

void file_close(FILE *file, const char *name)
{
    if (ferror(file) | fclose(file))
        die("cannot write %s: %s", name, g_strerror(errno));
}

void folder_create(const char *path)
{
    if (g_mkdir_with_parents(path, 0777))
        die("cannot make the folder %s: %s", path, g_strerror(errno));
}

static void must_run(const char *const *words)
{
    g_autofree char *output = NULL;
    if (!command_succeeds(words, &output))
        die("%s", output);
}

void folder_remove(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        must_run((const char *[]){"rm", "-rf", "--", path, NULL});
}

void folder_copy(const char *from, const char *to)
{
    must_run((const char *[]){"cp", "-aT", "--", from, to, NULL});
}

bool command_succeeds(const char *const *words, char **output)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GSubprocess) child =
        g_subprocess_newv(words, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, &error);
    if (!child || !g_subprocess_communicate(child, NULL, NULL, &bytes, NULL, &error)) {
        *output = g_strdup(error->message);
        return false;
    }
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    *output = g_utf8_make_valid(size ? text : "", size);
    return g_subprocess_get_successful(child);
}

const char *json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int64_t json_whole(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static json_t *checked_string(const char *text)
{
    json_t *string = json_string(text);
    if (!string)
        die("'%s' is not UTF-8 text", text);
    return string;
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, checked_string(text));
}

void json_add_word(json_t *array, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(array, checked_string(word));
}

json_t *json_list_in(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char **json_as_argv(const json_t *words)
{
    GPtrArray *argv = g_ptr_array_new();
    JSON_EACH(word, words)
        g_ptr_array_add(argv, (char *)json_string_value(word));
    g_ptr_array_add(argv, NULL);
    return (const char **)g_ptr_array_free(argv, false);
}

char *json_join(const json_t *words, const char *separator)
{
    g_autofree const char **argv = json_as_argv(words);
    return g_strjoinv(separator, (char **)argv);
}

void json_write(const char *path, const json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    free(text);
    file_replace(path, lines, strlen(lines));
}

char *number_text(double value)
{
    if (isnan(value))
        return g_strdup("–");
    int decimals = value ? 2 - (int)floor(log10(fabs(value) * 1.0005)) : 0;
    return g_strdup_printf("%.*f", MAX(decimals, 0), value);
}

char *duration_text(double ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (isnan(ns) || ns == 0)
        return number_text(ns);
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        ns /= 1000;
    g_autofree char *number = number_text(ns);
    return g_strconcat(number, " ", units[unit], NULL);
}

char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new("");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\n' || c == '\t')
            g_string_append(shown, c == '\n' ? "\\n" : "\\t");
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(shown, "\\x%02x", c);
        else
            g_string_append_unichar(shown, c);
    }
    return g_string_free(shown, false);
}

char *first_group(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *file_name_for(const char *text)
{
    enum { LONGEST = 80 };
    g_autofree char *ascii = g_str_to_ascii(text, "C");
    GString *name = g_string_new("");
    for (const char *at = ascii; *at && name->len < LONGEST; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, *at);
        else if (name->len && g_ascii_isalnum(at[1]))
            g_string_append_c(name, '-');
    if (!name->len)
        g_string_append(name, "unnamed");
    return g_string_free(name, false);
}

char *simplified(const char *word)
{
    char *result = g_ascii_strdown(word, -1), *to = result;
    for (const char *from = result; *from; from++)
        if (g_ascii_isalnum(*from) || *from & 0x80)
            *to++ = *from;
    *to = '\0';
    return result;
}

double unit_in_ns(const char *unit)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ms", 1e6},       {"ns", 1},     {"us", 1e3},      {"µs", 1e3},     {"μs", 1e3},
                 {"s", 1e9},        {"sec", 1e9},  {"seconds", 1e9}, {"m", 60e9},     {"min", 60e9},
                 {"minutes", 60e9}, {"h", 3600e9}, {"hr", 3600e9},   {"day", 86400e9}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (!g_ascii_strcasecmp(unit, units[i].name))
            return units[i].ns;
    return 0;
}

bool duration_parse(const char *text, double default_unit_ns, double *ns)
{
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    if (unit == text)
        return false;
    unit += strspn(unit, " ");
    double scale = *unit ? unit_in_ns(unit) : default_unit_ns;
    *ns = number * scale;
    return scale && isfinite(*ns) && *ns >= 0;
}
