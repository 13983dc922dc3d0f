#include "jit/plugin/ir_cases.h"

#include <string.h>

#include "jit/ir/verify.h"
#include "jit/passes/passes.h"
#include "jit/passes/pipeline.h"
#include "vm/flags/text_file.h"

typedef struct {
    Arena *arena;
    NameResolver *resolve;
    void *context;
    char **lines; /* of the whole file */
    const char *title;
    const char *problem; /* the first */
} Case;

static bool starts_with(const char *line, const char *marker)
{
    return strncmp(line, marker, strlen(marker)) == 0;
}

static bool is_sound(Case *c, const Graph *graph, const char *what)
{
    const char *fault = graph_verify(graph);
    if (fault)
        c->problem = arena_printf(c->arena, "%s is broken: %s\n%s", what, fault,
                                  graph_is_printable(graph) ? graph_text(graph) : "");
    return !fault;
}

static Graph *parse(Case *c, const char *text, const char *what)
{
    Graph *graph = graph_parse(c->arena, text, c->resolve, c->context, &c->problem);
    if (graph)
        graph_order_blocks(graph);
    return graph && is_sound(c, graph, what) ? graph : NULL;
}

/* The earlier lines are left empty, so that the parser counts lines as the file does. */
static char *join_lines(const Case *c, uint32_t start, uint32_t end)
{
    size_t size_bytes = end + 1;
    for (uint32_t i = start; i < end; i++)
        size_bytes += strlen(c->lines[i]);
    char *text = memset(arena_alloc(c->arena, size_bytes), '\n', start), *top = text + start;
    for (uint32_t i = start; i < end; i++)
        top = stpcpy(stpcpy(top, c->lines[i]), "\n");
    return text;
}

static bool has_graph(const Case *c, uint32_t start, uint32_t end)
{
    for (uint32_t i = start; i < end; i++)
        if (!strchr("#", c->lines[i][strspn(c->lines[i], " \t")]))
            return true;
    return false;
}

static bool run_step(Case *c, Graph *graph, const char *name)
{
    const Pass *pass = pass_find(name, strlen(name));
    if (pass)
        pass_run(pass, graph, 4, c->title);
    else if (strcmp(name, "no_guard_hoisting") == 0)
        graph->may_hoist_guards = false;
    else if (strcmp(name, "tier3") == 0 || strcmp(name, "tier4") == 0)
        passes_run(graph, name[strlen("tier")] - '0', c->title);
    else
        c->problem = arena_printf(c->arena, "there is no pass '%s'; the names are %s, tier3 and tier4", name,
                                  pipeline_names_text(c->arena));
    return !c->problem && is_sound(c, graph, arena_printf(c->arena, "after %s, the graph", name));
}

static void check_round_trip(Case *c, const char *text)
{
    const Graph *graph = parse(c, text, "the printed graph");
    if (graph && strcmp(graph_text(graph), text) != 0)
        c->problem = arena_printf(c->arena, "this does not parse as it prints:\n%s", text);
}

/* `start` is the line after the title. Sets `problem` if the case fails. */
static void run_case(Case *c, uint32_t start, uint32_t end)
{
    uint32_t steps = start;
    while (steps < end && !starts_with(c->lines[steps], "---"))
        steps++;
    char *rest, *step = steps < end ? strtok_r(c->lines[steps], "- \t", &rest) : NULL;
    if (!step) {
        c->problem = "it lacks a line '--- PASS ...'";
        return;
    }
    const char *input = join_lines(c, start, steps);
    Graph *graph = parse(c, input, "its first graph");
    Graph *expected =
        graph ? parse(c, has_graph(c, steps + 1, end) ? join_lines(c, steps + 1, end) : input, "its second graph")
              : NULL;
    if (!expected)
        return;
    for (; step; step = strtok_r(NULL, " \t", &rest))
        if (!run_step(c, graph, step))
            return;
    const char *actual_text = graph_text(graph), *expected_text = graph_text(expected);
    if (strcmp(actual_text, expected_text) != 0)
        c->problem = arena_printf(c->arena, "expected\n%sbut got\n%s", expected_text, actual_text);
    else if (!strchr(actual_text, '@')) /* an object prints as its address, which is no name */
        check_round_trip(c, actual_text);
}

CaseCounts ir_cases_run(const char *path, NameResolver *resolve, void *context)
{
    SCOPED_ARENA(file_arena);
    char *text = text_file_read(&file_arena, path, "file of IR cases");
    if (!text)
        return (CaseCounts){.failed = 1};
    VEC(char *) lines = {0};
    while (text) {
        VEC_PUSH(&file_arena, lines, strsep(&text, "\n"));
        *strchrnul(VEC_LAST(lines), '\r') = '\0';
    }

    CaseCounts counts = {0};
    for (uint32_t title = 0, end; title < lines.count; title = end) {
        for (end = title + 1; end < lines.count && !starts_with(lines.items[end], "===");)
            end++;
        SCOPED_ARENA(arena);
        Case c = {&arena, resolve, context, lines.items, lines.items[title] + strspn(lines.items[title], "= "), NULL};
        if (starts_with(lines.items[title], "==="))
            run_case(&c, title + 1, end);
        else if (has_graph(&c, title, end))
            c.problem = "a case starts with a line '=== TITLE'";
        else
            continue;
        if (c.problem)
            printf("%s:%u: FAILED: %s\n%s\n", path, title + 1, c.title, c.problem);
        ++*(c.problem ? &counts.failed : &counts.passed);
    }
    if (!counts.passed && !counts.failed) {
        printf("%s: there is no case in this file\n", path);
        counts.failed++;
    }
    return counts;
}
