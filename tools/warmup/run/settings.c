#include "tools/warmup/run/settings.h"

#include "tools/warmup/run/machine.h"

#include <math.h>

static json_t *text_value(const char *text, Source source)
{
    if (!*text || !g_utf8_validate(text, -1, NULL))
        die("%s: needs a value, in UTF-8", source.where);
    return json_string(text);
}

static json_t *whole_number(const char *text, Source source, int64_t least)
{
    enum { MOST = 100000000 };
    g_autoptr(GString) digits = g_string_new(text);
    if (g_regex_match_simple("^[1-9]\\d{0,2}([,_ ]\\d{3})+$", text, 0, 0))
        g_string_replace(digits, (char[]){text[strlen(text) - 4], '\0'}, "", 0);
    int64_t number;
    if (!g_ascii_string_to_signed(digits->str, 10, least, MOST, &number, NULL))
        die("%s: '%s' is not a whole number from %" PRId64 " to %d", source.where, text, least, MOST);
    return json_integer(number);
}

static json_t *count(const char *text, Source source)
{
    return whole_number(text, source, 1);
}

static json_t *seed(const char *text, Source source)
{
    return whole_number(text, source, 0);
}

static json_t *seconds(const char *text, Source source)
{
    double ns;
    if (!duration_parse(text, 1e9, &ns) || ns < 1e6 || ns > 1e16)
        die("%s: '%s' is not a time such as 90, 90s, 10min or 2h", source.where, text);
    return json_real(round(ns / 1e6) / 1e3);
}

static json_t *yes_or_no(const char *text, Source source)
{
    g_autofree char *word = simplified(text);
    bool yes = g_strv_contains((const char *[]){"yes", "true", "on", NULL}, word);
    if (!yes && !g_strv_contains((const char *[]){"no", "false", "off", NULL}, word))
        die("%s: '%s' is neither yes nor no", source.where, text);
    return json_boolean(yes);
}

json_t *words_parse(const char *text, Source source)
{
    json_t *words = json_array();
    g_auto(GStrv) split = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(text, NULL, &split, &error) && error->code != G_SHELL_ERROR_EMPTY_STRING)
        die("%s: %s", source.where, error->message);
    for (char **word = split; word && *word; word++)
        json_add_word(words, "%s", *word);
    return words;
}

static json_t *flags(const char *text, Source source)
{
    json_t *words = words_parse(text, source);
    JSON_EACH(word, words)
        if (g_regex_match_simple("^-.*,$|,-(X|D)", json_string_value(word), 0, 0))
            die("%s: '%s': flags take spaces between them, not commas", source.where, json_string_value(word));
    return words;
}

static char *absolute(const char *path, Source source)
{
    g_autofree char *expanded =
        g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL) : NULL;
    return g_canonicalize_filename(expanded ? expanded : path, source.folder);
}

static char *existing(const char *path, Source source)
{
    char *whole = absolute(path, source);
    g_autofree char *needed = g_str_has_suffix(whole, "/*") ? g_path_get_dirname(whole) : g_strdup(whole);
    if (!g_file_test(needed, G_FILE_TEST_EXISTS))
        die("%s: there is no %s", source.where, needed);
    return whole;
}

static json_t *class_path(const char *text, Source source)
{
    json_t *paths = json_array();
    g_autofree char *whole = absolute(text, source);
    g_auto(GStrv) entries = g_strsplit_set(text, g_file_test(whole, G_FILE_TEST_EXISTS) ? ":" : ":;,", -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *path = *g_strstrip(*entry) ? existing(*entry, source) : NULL;
        if (path)
            json_add_word(paths, "%s", path);
    }
    return paths;
}

/* A class, with "::method" or without; or a jar, source or class file, which becomes an absolute path. */
static json_t *target(const char *text, Source source)
{
    const char *method = strstr(text, "::");
    g_autofree char *name = g_strndup(text, method ? (size_t)(method - text) : strlen(text));
    if (!g_regex_match_simple("\\.(jar|java|class)$", name, 0, 0))
        return text_value(text, source);
    g_autofree char *path = existing(name, source), *whole = g_strconcat(path, method, NULL);
    return text_value(whole, source);
}

static json_t *java(const char *text, Source source)
{
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (g_str_equal(word, "kiln") || g_str_equal(word, "hotspot"))
        return json_string(word);
    g_autofree char *path = strchr(text, '/') ? existing(text, source) : g_find_program_in_path(text);
    if (!path)
        die("%s: '%s' is neither kiln, hotspot, a path nor a command", source.where, text);
    g_autofree char *command = g_strconcat(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/bin/java" : "", NULL);
    return text_value(command, source);
}

static json_t *cache_states(const char *text, Source source)
{
    json_t *states = json_array();
    g_auto(GStrv) words = g_strsplit_set(text, ",; ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *state = simplified(*word);
        if (g_strv_contains((const char *[]){"cold", "snapshot", "snapshotonly", "trained", NULL}, state))
            json_add_word(states, "%.8s", state);
        else if (*state && !g_str_equal(state, "only"))
            die("%s: '%s' is not one of cold, snapshot and trained", source.where, *word);
    }
    if (!json_array_size(states))
        die("%s: needs cold, snapshot or trained", source.where);
    return states;
}

static json_t *checksum(const char *text, Source source)
{
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (!g_strv_contains((const char *[]){"same", "sequence", "output", "none", NULL}, word) &&
        !g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, NULL, NULL))
        die("%s: '%s' is not a whole number, nor one of same, sequence, output and none", source.where, text);
    return json_string(word);
}

static json_t *cpus(const char *text, Source source)
{
    cpu_set_t set;
    if (!cpus_parse(text, &set))
        die("%s: '%s' is not a list of CPUs such as 2, 2-3 or 0,2,4", source.where, text);
    return json_pack("[s]", text);
}

static const Setting settings[] = {
    {"runs", " r processruns processes invocations forks ", IN_EXPERIMENT, false, count, "N",
     "processes for each benchmark and VM (5)"},
    {"iterations", " i n ", IN_EXPERIMENT | IN_BENCHMARK, false, count, "N", "in each process (100)"},
    {"cache", " caches cachestate ", IN_EXPERIMENT | IN_VM, true, cache_states, "STATES",
     "cold, snapshot or trained, or several (cold)"},
    {"classpath", " cp ", IN_EXPERIMENT | IN_BENCHMARK, true, class_path, "PATH", "as for java"},
    {"flags", " jvmflags options ", IN_EXPERIMENT | IN_VM | IN_BENCHMARK, true, flags, "FLAGS", "for the VM"},
    {"method", "", IN_BENCHMARK, false, text_value, "NAME", "the iteration method, if it is not an obvious one"},
    {"args", " arguments ", IN_BENCHMARK, true, words_parse, "WORDS",
     "for the benchmark; for a suite, its workloads first"},
    {"checksum", "", IN_EXPERIMENT | IN_BENCHMARK, false, checksum, "RULE", "a number, same, sequence, output or none"},
    {"timeout", "", IN_EXPERIMENT | IN_BENCHMARK, false, seconds, "TIME", "for one process (30min)"},
    {"cpus", " pin cpu ", IN_EXPERIMENT, true, cpus, "LIST", "pin the VM to these, such as 2-3"},
    {"baseline", "", IN_EXPERIMENT, false, text_value, "VM", "what to compare with (the first VM that is not kiln)"},
    {"events", "", IN_EXPERIMENT, false, yes_or_no, "yes|no", "log compiles, deoptimizations and collections (yes)"},
    {"counters", "", IN_EXPERIMENT, false, yes_or_no, "yes|no",
     "read allocation, GC and compile time from the VM (yes)"},
    {"seed", "", IN_EXPERIMENT, false, seed, "N", "of the shuffled order (1)"},
    {"name", "", IN_EXPERIMENT | IN_VM | IN_BENCHMARK, false, text_value, "TEXT", "in the report"},
    {"java", " path command executable ", IN_VM, false, java, NULL, NULL},
    {"target", " class jar source main ", IN_BENCHMARK, false, target, NULL, NULL},
};

const Setting *setting_find(const char *name, Scope scopes)
{
    g_autofree char *word = simplified(name), *spaced = g_strconcat(" ", word, " ", NULL);
    for (const Setting *s = settings; s < settings + G_N_ELEMENTS(settings); s++)
        if (s->scopes & scopes && (g_str_equal(word, s->name) || strstr(s->aliases, spaced)))
            return s;
    return NULL;
}

void setting_apply(const Setting *setting, json_t *object, const char *text, Source source)
{
    json_t *value = setting->parse(text, source), *earlier = json_object_get(object, setting->name);
    if (setting->is_list && earlier)
        json_array_extend(earlier, value);
    else
        json_object_set(object, setting->name, value);
    json_decref(value);
}

char *settings_names(Scope scope)
{
    GString *names = g_string_new("");
    for (const Setting *s = settings; s < settings + G_N_ELEMENTS(settings); s++)
        if (s->scopes & scope)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", s->name);
    return g_string_free(names, false);
}

void settings_print_help(void)
{
    for (const Setting *s = settings; s < settings + G_N_ELEMENTS(settings); s++)
        if (s->help)
            printf("  --%s %-*s%s\n", s->name, 21 - (int)strlen(s->name), s->example, s->help);
}

json_t *vm_from_text(const char *text, Source source)
{
    json_t *vm = json_object(), *words = words_parse(text, source);
    if (!json_array_size(words))
        die("%s: needs a VM", source.where);
    g_auto(GStrv) parts = g_strsplit(json_string_value(json_array_get(words, 0)), "=", 2);
    json_object_set_new(vm, "java", java(parts[0] && parts[1] ? parts[1] : parts[0] ? parts[0] : "", source));
    json_array_remove(words, 0);
    json_object_set_new(vm, "flags", words);
    g_autofree char *listed = json_join(words, " "), *whole = g_strconcat(json_text(vm, "java"), " ", listed, NULL);
    json_set_text(vm, "name", parts[0] && parts[1] ? parts[0] : g_strchomp(whole));
    return vm;
}
