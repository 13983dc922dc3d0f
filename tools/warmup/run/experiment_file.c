/* Reads an experiment from YAML. Every message names the line. */
#include "tools/warmup/run/settings.h"

#include <yaml.h>

enum { MOST_GRID_POINTS = 1000, MOST_NESTING = 32, MOST_ALIAS_BYTES = 1 << 20 };

typedef struct {
    const char *path, *folder;
    yaml_document_t document;
} File;

#define EACH_ITEM(item, node) \
    for (yaml_node_item_t *item = (node)->data.sequence.items.start; item < (node)->data.sequence.items.top; item++)
#define EACH_PAIR(pair, node) \
    for (yaml_node_pair_t *pair = (node)->data.mapping.pairs.start; pair < (node)->data.mapping.pairs.top; pair++)

static yaml_node_t *node_at(File *file, int index)
{
    return yaml_document_get_node(&file->document, index);
}

static Source source_of(const File *file, const yaml_node_t *node, const char *key)
{
    return (Source){
        g_strdup_printf("%s:%zu%s%s", file->path, node->start_mark.line + 1, key ? ": " : "", key ? key : ""),
        file->folder};
}

static const char *scalar(const File *file, const yaml_node_t *node, const char *key)
{
    if (node->type != YAML_SCALAR_NODE)
        die("%s: expected a single value here", source_of(file, node, key).where);
    const char *text = (const char *)node->data.scalar.value;
    if (strlen(text) != node->data.scalar.length)
        die("%s: a value cannot hold the character NUL", source_of(file, node, key).where);
    return text;
}

/* A single value counts as a list of one. */
static GPtrArray *items_of(File *file, yaml_node_t *node)
{
    GPtrArray *items = g_ptr_array_new();
    if (node->type != YAML_SEQUENCE_NODE) {
        g_ptr_array_add(items, node);
        return items;
    }
    EACH_ITEM(item, node)
        g_ptr_array_add(items, node_at(file, *item));
    return items;
}

/* The flag that a row of a grid, `-XX:Limit: [1, 2]`, makes of one of its values. */
static char *flag_with(const char *flag, const char *value)
{
    g_autofree char *word = simplified(value);
    bool on = g_str_equal(word, "true") || g_str_equal(word, "on"),
         off = g_str_equal(word, "false") || g_str_equal(word, "off");
    if (g_str_has_prefix(flag, "-XX:") && (on || off))
        return g_strconcat(on ? "-XX:+" : "-XX:-", flag + strlen("-XX:"), NULL);
    bool joined = g_str_has_suffix(flag, "=") || g_regex_match_simple("^-X(mx|ms|mn|ss)$", flag, 0, 0);
    return g_strconcat(flag, joined ? "" : "=", value, NULL);
}

static json_t *read_axis(File *file, yaml_node_t *node, const char *flag)
{
    json_t *axis = json_array();
    g_autoptr(GPtrArray) items = items_of(file, node);
    for (guint i = 0; i < items->len; i++) {
        const char *text = scalar(file, items->pdata[i], "grid");
        g_autofree char *word = flag ? flag_with(flag, text) : NULL;
        json_array_append_new(axis, word ? json_pack("[s]", word) : words_parse(text, source_of(file, node, "grid")));
        const char *first = json_string_value(json_array_get(json_array_get(axis, i), 0));
        if (first && *first != '-')
            die("%s: '%s' is not a flag", source_of(file, node, "grid").where, first);
    }
    if (!items->len)
        die("%s: this list is empty", source_of(file, node, "grid").where);
    return axis;
}

static void limit_points(double points, const char *where)
{
    if (points > MOST_GRID_POINTS)
        die("%s: it has %.0f points, and the limit is %d", where, points, MOST_GRID_POINTS);
}

static double count_points(const json_t *axes)
{
    double points = 1;
    JSON_EACH(axis, axes)
        points *= json_array_size(axis);
    return points;
}

/* To an array of axes, each an array of alternatives, each an array of flags. */
static json_t *read_grid(File *file, yaml_node_t *node)
{
    json_t *axes = json_array();
    g_autoptr(GPtrArray) rows = items_of(file, node);
    if (!rows->len || ((yaml_node_t *)rows->pdata[0])->type == YAML_SCALAR_NODE)
        g_ptr_array_add(g_ptr_array_remove_range(rows, 0, rows->len), node); /* a flat list is one axis */
    for (guint i = 0; i < rows->len; i++) {
        yaml_node_t *row = rows->pdata[i];
        if (row->type != YAML_MAPPING_NODE) {
            json_array_append_new(axes, read_axis(file, row, NULL));
            continue;
        }
        EACH_PAIR(pair, row)
            json_array_append_new(
                axes, read_axis(file, node_at(file, pair->value), scalar(file, node_at(file, pair->key), "grid")));
    }
    limit_points(count_points(axes), source_of(file, node, "grid").where);
    return axes;
}

static void read_value(File *file, const Setting *setting, json_t *object, yaml_node_t *node)
{
    if (!setting->is_list || node->type != YAML_SEQUENCE_NODE) {
        setting_apply(setting, object, scalar(file, node, setting->name), source_of(file, node, setting->name));
        return;
    }
    EACH_ITEM(index, node) {
        yaml_node_t *item = node_at(file, *index);
        const char *text = scalar(file, item, setting->name);
        bool is_one_word =
            setting->parse == words_parse || (g_str_equal(setting->name, "flags") && g_str_has_prefix(text, "-D"));
        g_autofree char *quoted = is_one_word ? g_shell_quote(text) : NULL;
        setting_apply(setting, object, quoted ? quoted : text, source_of(file, item, setting->name));
    }
}

static json_t *read_members(File *file, yaml_node_t *node, Scope scope);

static json_t *read_settings(File *file, yaml_node_t *node, Scope scope)
{
    json_t *object = json_object();
    if (node->type != YAML_MAPPING_NODE)
        die("%s: expected lines such as 'runs: 10', with a colon and a space", source_of(file, node, NULL).where);
    EACH_PAIR(pair, node) {
        yaml_node_t *key = node_at(file, pair->key), *value = node_at(file, pair->value);
        g_autofree char *word = simplified(scalar(file, key, NULL));
        const Setting *setting = setting_find(word, scope);
        bool is_grid = scope != IN_BENCHMARK && g_str_equal(word, "grid");
        bool is_vms = scope == IN_EXPERIMENT && g_regex_match_simple("^j?vms?$", word, 0, 0);
        bool is_benchmarks = scope == IN_EXPERIMENT && g_regex_match_simple("^benchmarks?$", word, 0, 0);
        const char *name = setting         ? setting->name
                           : is_grid       ? "grid"
                           : is_vms        ? "vms"
                           : is_benchmarks ? "benchmarks"
                                           : NULL;
        if (!name)
            die("%s: '%s' is not a setting here; those are %s%s", source_of(file, key, NULL).where,
                scalar(file, key, NULL),
                scope == IN_EXPERIMENT ? "vms, benchmarks, grid, "
                : scope == IN_VM       ? "grid, "
                                       : "",
                settings_names(scope));
        if (json_object_get(object, name))
            die("%s: it is set twice", source_of(file, key, name).where);
        if (setting)
            read_value(file, setting, object, value);
        else
            json_object_set_new(object, name,
                                is_grid ? read_grid(file, value)
                                        : read_members(file, value, is_vms ? IN_VM : IN_BENCHMARK));
    }
    return object;
}

/* One VM or benchmark: its settings, or just its command or class. `name` is the key that it stands under, or NULL. */
static json_t *read_member(File *file, yaml_node_t *node, Scope scope, const char *name)
{
    const Setting *essential = setting_find(scope == IN_VM ? "java" : "target", scope);
    Source source = source_of(file, node, NULL);
    const char *text = node->type == YAML_SCALAR_NODE ? scalar(file, node, NULL) : "";
    json_t *member = node->type != YAML_SCALAR_NODE ? read_settings(file, node, scope)
                     : scope == IN_VM && *text      ? vm_from_text(text, source)
                                                    : json_object();
    if (name && (*text || !json_object_get(member, "name")))
        json_set_text(member, "name", name);
    if (!json_object_get(member, essential->name)) {
        text = *text ? text : json_text(member, "name");
        if (!*text)
            die("%s: this needs %s", source.where, scope == IN_VM ? "a name or a java" : "a class, a jar or a source");
        setting_apply(essential, member, text, source);
    }
    json_set_text(member, "where", source.where);
    return member;
}

/* As a mapping from names, or a list; an item of the list may be such a mapping too. */
static json_t *read_members(File *file, yaml_node_t *node, Scope scope)
{
    json_t *members = json_array();
    g_autoptr(GPtrArray) items = items_of(file, node);
    for (guint i = 0; i < items->len; i++) {
        yaml_node_t *item = items->pdata[i];
        bool has_names = item->type == YAML_MAPPING_NODE;
        if (has_names && item != node)
            EACH_PAIR(pair, item)
                has_names &= !setting_find(scalar(file, node_at(file, pair->key), NULL), scope);
        if (!has_names) {
            json_array_append_new(members, read_member(file, item, scope, NULL));
            continue;
        }
        EACH_PAIR(pair, item)
            json_array_append_new(members, read_member(file, node_at(file, pair->value), scope,
                                                       scalar(file, node_at(file, pair->key), NULL)));
    }
    return members;
}

/* libyaml's time grows with the square of the depth, so this comes before loading. Loading reports any other error. */
static void limit_nesting(const char *path, const char *text)
{
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    for (int depth = 0; yaml_parser_parse(&parser, &event) && event.type != YAML_NO_EVENT; yaml_event_delete(&event)) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        if (depth > MOST_NESTING)
            die("%s:%zu: this nests deeper than %d", path, event.start_mark.line + 1, MOST_NESTING);
    }
    yaml_parser_delete(&parser);
}

/* Aliases of lists of aliases let a short file stand for a huge one, or an endless one. */
static void limit_aliases(File *file, yaml_node_t *node, int depth, int64_t *left_bytes)
{
    *left_bytes -= 1 + (node->type == YAML_SCALAR_NODE ? (int64_t)node->data.scalar.length : 0);
    if (depth > MOST_NESTING)
        die("%s: aliases make this nest deeper than %d", source_of(file, node, NULL).where, MOST_NESTING);
    if (*left_bytes < 0)
        die("%s: aliases add more than %d MB to the file", source_of(file, node, NULL).where, MOST_ALIAS_BYTES >> 20);
    if (node->type == YAML_SEQUENCE_NODE)
        EACH_ITEM(item, node)
            limit_aliases(file, node_at(file, *item), depth + 1, left_bytes);
    if (node->type != YAML_MAPPING_NODE)
        return;
    EACH_PAIR(pair, node) {
        limit_aliases(file, node_at(file, pair->key), depth + 1, left_bytes);
        limit_aliases(file, node_at(file, pair->value), depth + 1, left_bytes);
    }
}

static void load_document(const File *file, yaml_parser_t *parser, const char *text, yaml_document_t *document)
{
    if (yaml_parser_load(parser, document))
        return;
    size_t line = parser->problem_mark.line + 1;
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        line += text[i] == '\n';
    bool has_tab = g_regex_match_simple("^ *\t", text, G_REGEX_MULTILINE, 0);
    g_autofree char *context =
        parser->context ? g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
                        : g_strdup("");
    die("%s:%zu: %s%s%s", file->path, line, parser->problem, context,
        has_tab ? "; YAML is indented with spaces, not tabs" : "");
}

json_t *experiment_file_read(const char *path)
{
    g_autofree char *text = text_read(path), *whole = g_canonicalize_filename(path, NULL),
                    *folder = g_path_get_dirname(whole);
    File file = {.path = path, .folder = folder};
    yaml_parser_t parser;
    yaml_document_t second;
    limit_nesting(path, text);
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    load_document(&file, &parser, text, &file.document);
    yaml_node_t *root = yaml_document_get_root_node(&file.document);
    if (!root)
        die("%s:1: the file is empty", path);
    load_document(&file, &parser, text, &second);
    yaml_node_t *more = yaml_document_get_root_node(&second);
    if (more && (more->type != YAML_SCALAR_NODE || more->data.scalar.length))
        die("%s: a file holds one experiment, and a second begins here", source_of(&file, more, NULL).where);
    limit_aliases(&file, root, 0, &(int64_t){2 * (int64_t)strlen(text) + MOST_ALIAS_BYTES});

    json_t *experiment = read_settings(&file, root, IN_EXPERIMENT);
    if (!json_array_size(json_object_get(experiment, "benchmarks")))
        die("%s: there are no benchmarks", source_of(&file, root, NULL).where);
    JSON_EACH(vm, json_object_get(experiment, "vms")) {
        g_autofree char *where = g_strconcat(json_text(vm, "where"), ": the two grids as one", NULL);
        limit_points(count_points(json_object_get(experiment, "grid")) * count_points(json_object_get(vm, "grid")),
                     where);
    }
    json_set_text(experiment, "directory", folder);
    yaml_document_delete(&second);
    yaml_document_delete(&file.document);
    yaml_parser_delete(&parser);
    return experiment;
}
