#include "tools/warmup/run/command_line.h"

#include "tools/warmup/run/settings.h"

typedef struct {
    Request request;
    json_t *overrides, *benchmark; /* settings from the options */
    GPtrArray *operands;
    char *folder;
} Parser;

_Noreturn static void print_help(void)
{
    puts("Usage: kiln-warmup run [OPTION...] CLASS[::METHOD]|FILE.jar|FILE.java [ARGUMENT...] [-- ARGUMENT...]\n"
         "       kiln-warmup run [OPTION...] EXPERIMENT.yaml\n"
         "       kiln-warmup run [OPTION...] FOLDER          resume the experiment there\n"
         "       kiln-warmup rebench [OPTION...] ...         one process on one VM, printed as RebenchLog\n\n"
         "  -o, --output FOLDER     for the results (NAME.results)\n"
         "  --vm '[NAME=]VM FLAGS'  kiln, hotspot or the path of a java; once for each (hotspot and kiln)");
    settings_print_help();
    puts("  --parallel[=OPTIONS]    hand the runs to GNU parallel, with these options\n"
         "  --hosts LOGINS          the same, on these machines: host1,user@host2\n"
         "  --slurm[=OPTIONS]       hand them to a Slurm job array, with these options of sbatch\n\n"
         "java's -cp, -jar, -X... and -D... work too. Run the same command again to resume.");
    exit(0);
}

static bool takes_no_value(Parser *p, const char *word, const char *name, const char *attached, Source source)
{
    if (g_str_equal(name, "h") || g_str_equal(name, "help"))
        print_help();
    if (g_str_equal(name, "parallel") || g_str_equal(name, "slurm")) {
        json_t **words = *name == 'p' ? &p->request.parallel : &p->request.slurm;
        *words = *words ? *words : json_array();
        json_array_extend(*words, words_parse(attached ? attached : "", source));
    } else if (g_regex_match_simple("^(-X|-D|-ea|-da|-verbose|--enable-preview$|--(add-\\w+|enable-native-access)=)",
                                    word, 0, 0)) {
        json_add_word(json_list_in(p->overrides, "flags"), "%s", word);
    } else {
        return g_str_equal(name, "jar");
    }
    return true;
}

/* Returns the last word that it has used. */
static char **parse_option(Parser *p, char **word)
{
    const char *equals = strchr(*word, '='), *value = equals ? equals + 1 : word[1];
    g_autofree char *spelt = g_strndup(*word, equals ? (size_t)(equals - *word) : strlen(*word)),
                    *name = simplified(spelt);
    Source source = {spelt, p->folder};
    if (takes_no_value(p, *word, name, equals ? value : NULL, source))
        return word;
    const Setting *setting = setting_find(name, IN_EXPERIMENT | IN_BENCHMARK);
    if (!setting && !g_strv_contains((const char *[]){"o", "output", "out", "vm", "hosts", NULL}, name))
        die("%s is not an option (see `kiln-warmup run --help`); put the benchmark's own options after --", spelt);
    if (!value)
        die("%s needs a value", spelt);
    if (setting) {
        bool of_benchmark = !(setting->scopes & IN_EXPERIMENT) || g_str_equal(setting->name, "name");
        setting_apply(setting, of_benchmark ? p->benchmark : p->overrides, value, source);
    } else if (*name == 'o') {
        p->request.output = value;
    } else if (*name == 'v') {
        json_array_append_new(json_list_in(p->overrides, "vms"), vm_from_text(value, source));
    } else {
        p->request.parallel = p->request.parallel ? p->request.parallel : json_array();
        json_add_word(p->request.parallel, "--sshlogin=%s", value);
    }
    return word + !equals;
}

/* An option beats what the file says anywhere; flags and the class path add to it. */
static void read_file(Parser *p, const char *path)
{
    if (p->operands->len > 1 || json_object_size(p->benchmark))
        die("%s names its benchmarks itself, so they take no arguments, method or name from the command line", path);
    json_t *experiment = p->request.experiment = experiment_file_read(path), *value;
    const char *key;
    json_object_foreach(p->overrides, key, value) {
        if (g_str_equal(key, "flags") || g_str_equal(key, "classpath")) {
            json_array_extend(json_list_in(experiment, key), value);
            continue;
        }
        json_object_set(experiment, key, value);
        JSON_EACH(vm, json_object_get(experiment, "vms"))
            json_object_del(vm, key);
        JSON_EACH(benchmark, json_object_get(experiment, "benchmarks"))
            json_object_del(benchmark, key);
    }
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    p->request.stem = stem;
}

/* Several source files are several benchmarks. Any other word after the first is an argument. */
static void read_one_line(Parser *p)
{
    guint targets = 0;
    while (targets < p->operands->len && g_str_has_suffix(p->operands->pdata[targets], ".java"))
        targets++;
    targets = json_object_get(p->benchmark, "target") ? 0 : MAX(targets, 1);
    for (guint i = targets; i < p->operands->len; i++)
        json_add_word(json_list_in(p->benchmark, "args"), "%s", (char *)p->operands->pdata[i]);
    json_t *benchmarks = json_list_in(p->overrides, "benchmarks");
    for (guint i = 0; i < targets; i++) {
        json_t *benchmark = json_deep_copy(p->benchmark);
        setting_apply(setting_find("target", IN_BENCHMARK), benchmark, p->operands->pdata[i],
                      (Source){"run", p->folder});
        json_array_append_new(benchmarks, benchmark);
    }
    if (!targets)
        json_array_append(benchmarks, p->benchmark);
    json_set_text(p->overrides, "directory", p->folder);
    p->request.experiment = p->overrides;
}

Request request_parse(char **words)
{
    Parser p = {.overrides = json_object(),
                .benchmark = json_object(),
                .operands = g_ptr_array_new(),
                .folder = g_get_current_dir()};
    bool in_options = true;
    for (char **word = words; *word; word++)
        if (in_options && g_str_equal(*word, "--"))
            in_options = false;
        else if (in_options && **word == '-')
            word = parse_option(&p, word);
        else
            g_ptr_array_add(p.operands, *word);
    if (p.request.parallel && p.request.slurm)
        die("choose GNU parallel or Slurm, not both");
    if (!p.operands->len && !json_object_get(p.benchmark, "target"))
        die("name a class, a jar, a source file or an experiment file; see `kiln-warmup run --help`");

    const char *first = json_object_get(p.benchmark, "target") ? "" : p.operands->pdata[0];
    bool is_code = g_regex_match_simple("\\.(jar|java|class)(::.*)?$", first, 0, 0);
    if (g_file_test(first, G_FILE_TEST_IS_DIR)) {
        if (json_object_size(p.overrides) > !!json_object_get(p.overrides, "runs") || json_object_size(p.benchmark) ||
            p.request.output)
            die("%s has its settings already; only --runs may be raised", first);
        p.request.resume = first;
        p.request.experiment = p.overrides;
    } else if (!is_code && (g_file_test(first, G_FILE_TEST_EXISTS) ||
                            g_regex_match_simple("\\.ya?ml$", first, G_REGEX_CASELESS, 0))) {
        read_file(&p, first);
    } else {
        read_one_line(&p);
    }
    return p.request;
}
