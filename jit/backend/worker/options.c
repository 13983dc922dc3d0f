/* GCC's options. docs/backend.md has the measurements behind them. */
#include <stdlib.h>
#include <string.h>

#include "jit/backend/worker/emitter.h"

/* clang-format off */

/* Code is wrong without these. They come after an effort's own, and so prevail. */
static const char *const required[] = {
    /* Java's arithmetic and loops, and addresses that start from null. */
    "-fwrapv", "-fwrapv-pointer", "-ffp-contract=off", "-fno-finite-loops", "-fno-delete-null-pointer-checks",
    /* No symbol but holes and the stub. */
    "-fno-pic", "-fno-pie", "-fno-tree-loop-distribute-patterns", "-fno-stack-protector",
    "-fno-stack-clash-protection", "-fno-tree-scev-cprop",
    /* The frame record comes first, and stays until the function returns. */
    "-fno-omit-frame-pointer", "-fno-shrink-wrap", "-fno-optimize-sibling-calls",
    /* A call keeps its own return address, just before its POLL. */
    "-fno-crossjumping", "-fno-tree-tail-merge",
    /* Each function can be loaded alone, from one section. */
    "-ffunction-sections", "-fdata-sections", "-fno-reorder-blocks-and-partition", "-fno-ipa-icf",
    "-fno-partial-inlining", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
    NULL,
};

/* What no effort needs, mostly because the VM's own passes have done it. */
static const char *const frugal[] = {
    "--param=ggc-min-heapsize=65536", /* in KB: most batches end before GCC would collect its garbage */
    "--param=builtin-expect-probability=100",
    "-w", "-fno-trapping-math", "-fno-inline", "-fno-schedule-insns", "-fno-schedule-insns2",
    "-fno-ipa-pure-const", "-fno-ipa-modref", "-fno-ipa-reference", "-fno-ipa-reference-addressable", "-fno-ipa-profile",
    "-fno-tree-pta", "-fno-tree-sra", "-fno-tree-dse", "-fno-tree-phiprop", "-fno-tree-builtin-call-dce",
    "-fno-ssa-backprop", "-fno-dse", "-fno-split-wide-types", "-fno-combine-stack-adjustments",
    NULL,
};

/* Passes that have no option, and find nothing to do: warnings, and C's strings, objects and complex numbers. GCC
 * refuses a name that it does not know, so a release that these have not been checked with runs them all. */
enum { LAST_CHECKED_RELEASE = 14 };
static const char *const idle_passes[] = {
    "walloca1", "walloca2", "waccess1", "waccess2", "waccess3", "wrestrict", "strlen1", "early_objsz", "objsz1",
    "retslot", "nrv", "stdarg", "cplxlower1", "einline", "iftoswitch",
    NULL,
};

/* Any -O level costs twice as much, in the register allocator above all. These two keep expressions in registers. */
static const char *const quick[] = {"-O0", "-ftree-ter", "-ftree-coalesce-vars", NULL};

/* Both efforts of tier 4 start from these. -O2 would double the time, for code that is no shorter. */
static const char *const optimizing[] = {
    "-O1",
    "-fcaller-saves", /* no register survives a call, so one cold call would otherwise keep a value in memory */
    "-free",          /* merges an atomic load with its extension */
    "-freorder-blocks-algorithm=stc", "-fpeephole2", "-flra-remat",
    "-fno-tree-dominator-opts", "-fno-thread-jumps", "-fno-tree-ccp", "-fno-tree-bit-ccp", "-fno-tree-slsr",
    "-fno-forward-propagate",
    NULL,
};

static const char *const full[] = {
    /* These two would keep a field's address, or a reference both as a pointer and as an integer, in a register. */
    "-fno-tree-fre", "-fno-tree-forwprop",
    "-fno-tree-dce", "-fno-tree-copy-prop", "-fno-tree-reassoc", "-fira-region=one", "-falign-loops",
    "--param=max-combine-insns=2", /* longer combinations only take time */
    /* In loops with calls, these only spill. */
    "-fno-tree-loop-optimize", "-fno-tree-ch", "-fno-move-loop-invariants", "-fno-tree-loop-im",
    NULL,
};

static const char *const loops[] = {
    "-fstrict-aliasing", "-ftree-loop-vectorize", "-fvect-cost-model=dynamic", "-fpredictive-commoning",
    "-fno-math-errno",
    "-fexpensive-optimizations", /* without it, x86-64 gets no vzeroupper */
    "-funroll-loops", "--param=max-unroll-times=4", "--param=max-unrolled-insns=64",
    "--param=max-completely-peeled-insns=0", "-falign-loops=32",
    NULL,
};

/* clang-format on */

static void add_all(const Emitter *e, const char *const *options)
{
    for (; *options; options++)
        gcc_jit_context_add_command_line_option(e->context, *options);
}

static void leave_out_idle_passes(Emitter *e)
{
    if (gcc_jit_version_major() > LAST_CHECKED_RELEASE)
        return;
    for (const char *const *pass = idle_passes; *pass; pass++)
        gcc_jit_context_add_command_line_option(e->context, arena_printf(&e->arena, "-fdisable-tree-%s", *pass));
}

static void add_experimental(Emitter *e)
{
    const char *options = getenv("KILN_GCC_OPTIONS");
    char *words = options ? arena_printf(&e->arena, "%s", options) : NULL;
    for (char *word; words && (word = strsep(&words, " "));)
        if (*word)
            gcc_jit_context_add_command_line_option(e->context, word);
}

void options_apply(Emitter *e, Effort effort)
{
    static const char *const *const by_effort[] = {
        [EFFORT_QUICK] = quick, [EFFORT_FULL] = full, [EFFORT_LOOPS] = loops};
    gcc_jit_context_set_bool_allow_unreachable_blocks(e->context, true);
    gcc_jit_context_add_command_line_option(e->context, e->target.cpu_option);
    add_all(e, frugal);
    leave_out_idle_passes(e);
    if (effort != EFFORT_QUICK)
        add_all(e, optimizing);
    add_all(e, by_effort[effort]);
    if (effort != EFFORT_QUICK && e->target.optimizing_option)
        gcc_jit_context_add_command_line_option(e->context, e->target.optimizing_option);
    add_experimental(e);
    add_all(e, required);
    add_all(e, e->target.options);
    e->uses_hints = effort != EFFORT_QUICK;
    e->vectorizes = effort == EFFORT_LOOPS;
}
