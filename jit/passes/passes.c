#include "jit/passes/passes.h"

#include <string.h>
#include <unistd.h>

#include "jit/ir/text.h"
#include "jit/ir/verify.h"
#include "jit/passes/pipeline.h"
#include "vm/events/events.h"
#include "vm/flags/flags.h"

static _Thread_local const Pass *running;

const Pass *pass_running(void)
{
    return running;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

/* The name after the one at `name`, in a list with commas; NULL after the last. */
static const char *next_name(const char *name)
{
    const char *comma = strchr(name, ',');
    return comma ? comma + 1 : NULL;
}

static bool is_listed(const char *list, const char *word)
{
    for (const char *name = list; name; name = next_name(name))
        if (is_word(name, strcspn(name, ","), word) || is_word(name, strcspn(name, ","), "all"))
            return true;
    return false;
}

static void dump(const Graph *graph, FILE *out, const char *title, const char *step)
{
    flockfile(out);
    fprintf(out, "# %s after %s\n", title, step);
    graph_print(graph, out);
    fflush(out);
    funlockfile(out);
}

static void inspect(const Graph *graph, const char *title, const char *step)
{
    if (is_listed(flags.PrintIR, step))
        dump(graph, stdout, title, step);
    const char *fault = flags.VerifyIR ? graph_verify(graph) : NULL;
    if (fault) {
        dump(graph, stderr, title, step);
        fatal("the IR of %s is broken after %s: %s", title, step, fault);
    }
}

/* The message comes first, as a graph may be too broken to print. */
static void verify_plugin_pass(const Pass *pass, const Graph *graph, const char *title)
{
    const char *fault = graph_verify(graph);
    if (!fault)
        return;
    fflush(stdout);
    flockfile(stderr);
    fprintf(stderr, "kiln: the pass '%s' of %s broke the IR of %s: %s\n", pass->name, pass->plugin, title, fault);
    if (graph_is_printable(graph))
        dump(graph, stderr, title, pass->name);
    _exit(1);
}

void pass_run(const Pass *pass, Graph *graph, int tier, const char *title)
{
    running = pass;
    TIMED_STEP(pass->name, tier, pass->run(graph));
    if (pass->plugin)
        verify_plugin_pass(pass, graph, title);
    inspect(graph, title, pass->name);
    running = NULL;
}

void passes_run(Graph *graph, int tier, const char *title)
{
    graph_order_blocks(graph);
    graph_apply_replacements(graph);
    inspect(graph, title, "build");
    for (const PipelineStep *step = pipeline; step->pass; step++) {
        const Pass *pass = step->pass;
        bool is_disabled = pass->run != expand_run && is_listed(flags.DisablePasses, pass->name);
        if (step->lowest_tier <= (tier < 3 ? 3 : tier) && !is_disabled)
            pass_run(pass, graph, tier, title);
    }
}

static void check_names(const char *flag, const char *list, bool takes_build)
{
    for (const char *name = list; name; name = next_name(name)) {
        size_t length = strcspn(name, ",");
        if (length && !pass_find(name, length) && !is_word(name, length, "all") &&
            !(takes_build && is_word(name, length, "build")))
            exit_with_error("-XX:%s: there is no pass '%.*s'; the names are %s%s and all", flag, (int)length, name,
                            takes_build ? "build, " : "", pipeline_names(&(Arena){0}));
    }
}

void passes_check_flags(void)
{
    check_names("DisablePasses", flags.DisablePasses, false);
    for (const char *name = flags.DisablePasses; name; name = next_name(name))
        if (is_word(name, strcspn(name, ","), "expand"))
            exit_with_error("-XX:DisablePasses: 'expand' is no optimization, and the lowering cannot do without it");
    check_names("PrintIR", flags.PrintIR, true);
}
