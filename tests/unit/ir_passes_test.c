/* Runs the cases in tests/ir. Each is "=== title", a graph, "--- pass pass ...", and the graph that must result; with
 * no second graph, the first must stay as it is. "tier3" and "tier4" name the pipelines. */
#include <glob.h>

#include "tests/unit/ir_world.h"

#include "jit/passes/pass_list.h"
#include "jit/passes/passes.h"
#include "vm/flags/flags.h"

TestSuite(ir_passes, .init = world_init, .timeout = 60);

static void run_step(Graph *graph, const char *name, const char *title)
{
    const Pass *pass = pass_find(name, strlen(name));
    if (pass)
        pass->run(graph);
    else if (strcmp(name, "no_guard_hoisting") == 0)
        graph->may_hoist_guards = false;
    else if (strcmp(name, "tier3") == 0 || strcmp(name, "tier4") == 0)
        passes_run(graph, name[4] - '0', title);
    else
        cr_assert_fail("%s: no pass %s", title, name);
    world_verify(graph, arena_printf(graph->arena, "%s, after %s", title, name));
}

static void run_case(char *text)
{
    SCOPED_ARENA(arena);
    const char *title = strsep(&text, "\n");
    char *expected = strstr(text, "\n--- ");
    cr_assert(expected, "%s names no passes", title);
    *expected = '\0';
    expected += strlen("\n--- ");
    char *steps = strsep(&expected, "\n");
    if (!expected || !strchr(expected, ':'))
        expected = text;

    Graph *graph = world_parse(&arena, text, title);
    while (steps)
        run_step(graph, strsep(&steps, " "), title);
    const char *actual = graph_text(graph);
    cr_expect_str_eq(actual, graph_text(world_parse(&arena, expected, title)), "%s gave\n%s", title, actual);
    cr_expect_str_eq(graph_text(world_parse(&arena, actual, title)), actual, "%s does not parse as it prints", title);
}

static void run_file(const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert(file);
    char *text = NULL;
    cr_assert_gt(getdelim(&text, &(size_t){0}, '\0', file), 0);
    fclose(file);
    flags.VerifyIR = true;
    char *next = strstr(text, "=== ");
    cr_assert(next);
    while (next) {
        char *start = next + strlen("=== ");
        next = strstr(start, "=== ");
        if (next)
            *next = '\0';
        run_case(start);
    }
    free(text);
}

Test(ir_passes, every_file_of_cases)
{
    glob_t files;
    cr_assert_eq(glob(KILN_SOURCE_DIR "/tests/ir/*.ir", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        run_file(files.gl_pathv[i]);
    globfree(&files);
}

static const char unused_sum[] = "b0:\n %x = parameter.i32\n %y = add.i32 %x %x\n return %x";

Test(ir_passes, disabled_passes_do_not_run)
{
    SCOPED_ARENA(arena);
    Graph *graph = world_parse(&arena, unused_sum, "input");
    flags.DisablePasses = "hoist,dead";
    passes_run(graph, 4, "test");
    cr_assert(strstr(graph_text(graph), "add"));
    flags.DisablePasses = "hoist";
    passes_check_flags();
    passes_run(graph, 4, "test");
    cr_assert_null(strstr(graph_text(graph), "add"));
}

Test(ir_passes, unknown_pass_is_refused, .exit_code = 1)
{
    flags.PrintIR = "build,escap";
    passes_check_flags();
}
