/* Which calls are inlined. GCC's time grows with every node, so size has to be earned by frequency. */
#include "jit/build/builder.h"
#include "jit/policy/tiers.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"

enum {
    TRIVIAL_BYTES = 8,
    MAX_FORCED_LEVEL = 60,
    MAX_FORCED_NODES = 6000,
    /* A callee whose own tier-4 graph was larger than this is mostly what it inlined in turn. */
    MAX_COMPILED_NODES = 250,
};

/* Runs for each call of the root method. */
#define RARE_FREQUENCY 0.02F
#define FREQUENT_FREQUENCY 0.4F

static uint32_t activations(const Scope *scope, const Method *method)
{
    return scope ? (scope->method == method) + activations(scope->caller, method) : 0;
}

static InlineVerdict refuse(const char *reason)
{
    return (InlineVerdict){false, reason};
}

static bool is_straight(const RegisterCode *code)
{
    for (uint32_t i = 0; i < code->insn_count; i++)
        if (code->info[i].op == RC_IF || code->info[i].op == RC_LOOP || code->info[i].variant == VARIANT_UNRESOLVED)
            return false;
    return true;
}

InlineVerdict inline_verdict(const Builder *b, const Method *callee, float frequency)
{
    const Scope *scope = b->scope;
    if (!flags.Inline)
        return refuse("-XX:-Inline");
    if (compile_command_matches(COMMAND_EXCLUDE, callee))
        return refuse("excluded by CompileCommand");
    bool is_commanded = compile_command_matches(COMMAND_INLINE, callee);
    if (!is_commanded && compile_command_matches(COMMAND_DONT_INLINE, callee))
        return refuse("disallowed by CompileCommand");
    if (callee->flags & (METHOD_DONT_INLINE | METHOD_CHANGES_CURRENT_THREAD | METHOD_SCOPED))
        return refuse("don't inline by annotation");
    if (method_getter_field(callee))
        return (InlineVerdict){true, "accessor"};
    if (!callee->code)
        return refuse(callee->access & ACC_NATIVE ? "native method" : "never interpreted");
    if (scope->level >= MAX_FORCED_LEVEL || b->emitted_count > MAX_FORCED_NODES)
        return refuse("too large already");
    if (callee->flags & METHOD_FORCE_INLINE && b->c->tier == 4)
        return (InlineVerdict){true, "force inline by annotation"};
    if (activations(scope, callee) > (b->c->tier == 4 && callee->bytecode_length <= flags.MaxInlineSize))
        return refuse("recursive inlining is too deep");
    if (is_commanded && b->c->tier == 4)
        return (InlineVerdict){true, "force inline by CompileCommand"};
    if (callee->bytecode_length <= TRIVIAL_BYTES && is_straight(callee->code))
        return (InlineVerdict){true, "trivial"};
    if (b->c->tier != 4)
        return refuse("tier 3 inlines only trivial methods");
    if (scope->depth >= flags.MaxInlineLevel)
        return refuse("inlining too deep");
    if (frequency < RARE_FREQUENCY)
        return refuse("low call site frequency");
    if (b->emitted_count > flags.InlineNodeBudget)
        return refuse("node budget is spent");
    bool is_frequent = frequency >= FREQUENT_FREQUENCY;
    if (callee->bytecode_length > (is_frequent ? flags.FreqInlineSize : flags.MaxInlineSize))
        return refuse(is_frequent ? "hot method too big" : "too big");
    if (tiers_compiled_nodes(callee) > MAX_COMPILED_NODES)
        return refuse("already compiled into a big method");
    return (InlineVerdict){true, is_frequent ? "inline (hot)" : "inline"};
}
