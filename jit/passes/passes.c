#include "jit/passes/passes.h"

#include <string.h>

#include "jit/ir/text.h"
#include "jit/ir/verify.h"
#include "jit/passes/pass_list.h"
#include "vm/events/events.h"
#include "vm/flags/flags.h"

#define AS_PASS_INDEX(name) PASS_##name,
typedef enum { FOR_EACH_PASS(AS_PASS_INDEX) PASS_COUNT } PassIndex;
#define AS_PASS(name) [PASS_##name] = {#name, name##_run},
static const Pass passes[PASS_COUNT] = {FOR_EACH_PASS(AS_PASS)};

/* Each pass, with the lowest tier that runs it there. The builder has simplified every node once already. */
static const struct {
    PassIndex pass;
    int tier;
} pipeline[] = {
    {PASS_phis, 3},
    {PASS_simplify, 4},
    {PASS_dead, 3},
    {PASS_cleanup, 3},
    {PASS_loads, 4},
    {PASS_thread, 4},
    /* What an object's fields turn out to hold may cut off the paths on which others escape. */
    {PASS_escape, 4},
    {PASS_phis, 4},
    {PASS_loads, 4},
    {PASS_simplify, 4},
    {PASS_dead, 4},
    {PASS_cleanup, 4},
    {PASS_thread, 4},
    {PASS_unroll, 4},
    {PASS_escape, 4},
    {PASS_simplify, 4},
    {PASS_exits, 4},
    {PASS_expand, 4},
    {PASS_phis, 4},
    {PASS_dead, 4},
    {PASS_cleanup, 4},
    {PASS_thread, 4},
    {PASS_locks, 4},
    {PASS_nest, 4},
    {PASS_invert, 4},
    {PASS_hoist, 4},
    {PASS_promote, 4},
    {PASS_unswitch, 4},
    {PASS_hoist, 4},
    {PASS_loads, 4},
    {PASS_simplify, 4},
    {PASS_phis, 4},
    {PASS_dead, 4},
    {PASS_cleanup, 4},
    {PASS_intervals, 4},
    {PASS_select, 4},
    {PASS_strip, 4},
    {PASS_dead, 4},
    {PASS_barriers, 4},
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

const Pass *pass_find(const char *name, size_t length)
{
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (is_word(name, length, passes[i].name))
            return &passes[i];
    return NULL;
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

void passes_run(Graph *graph, int tier, const char *title)
{
    graph_order_blocks(graph);
    graph_apply_replacements(graph);
    inspect(graph, title, "build");
    for (size_t i = 0; i < COUNT_OF(pipeline); i++) {
        const Pass *pass = &passes[pipeline[i].pass];
        bool is_disabled = pipeline[i].pass != PASS_expand && is_listed(flags.DisablePasses, pass->name);
        if (pipeline[i].tier <= (tier < 3 ? 3 : tier) && !is_disabled) {
            TIMED_STEP(pass->name, tier, pass->run(graph));
            inspect(graph, title, pass->name);
        }
    }
}

#define AS_PASS_NAME(name) #name ", "

static void check_names(const char *flag, const char *list, bool takes_build)
{
    for (const char *name = list; name; name = next_name(name)) {
        size_t length = strcspn(name, ",");
        if (length && !pass_find(name, length) && !is_word(name, length, "all") &&
            !(takes_build && is_word(name, length, "build")))
            exit_with_error("-XX:%s: there is no pass '%.*s'; the names are %s" FOR_EACH_PASS(AS_PASS_NAME) "and all",
                            flag, (int)length, name, takes_build ? "build, " : "");
    }
}

void passes_check_flags(void)
{
    check_names("DisablePasses", flags.DisablePasses, false);
    for (const char *name = flags.DisablePasses; name; name = next_name(name))
        if (pass_find(name, strcspn(name, ",")) == &passes[PASS_expand])
            exit_with_error("-XX:DisablePasses: 'expand' is no optimization, and the lowering cannot do without it");
    check_names("PrintIR", flags.PrintIR, true);
}
