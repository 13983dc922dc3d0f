/* Which calls are inlined. GCC's time grows with every node, so each call gets a priority, its benefit for its cost,
 * and is inlined if that clears a bar. If the graph then exceeds its budget, the bar is raised until the best calls
 * just fill it, and the graph is built again. docs/inlining.md explains the numbers. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "jit/build/builder.h"
#include "jit/policy/tiers.h"
#include "vm/classfile/descriptor.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"
#include "vm/link/dispatch.h"
#include "vm/link/known.h"

enum {
    TRIVIAL_BYTES = 8,
    TRIVIAL_SIZE = 4,    /* of an outline that is no larger than a call */
    FACTORY_SIZE = 12,   /* of a constructor or factory that is inlined however seldom it runs */
    RECURSIVE_SIZE = 32, /* of one that is inlined into itself more than once */
    SHAPING_SIZE = 50,   /* of one that is inlined just to keep track of its objects */
    MAX_FORCED_LEVEL = 60,
    MAX_FORCED_NODES = 6000, /* beyond the budget */
    EXPLORED_BUDGETS = 2,    /* how far a round goes before it refuses all but forced calls */
    HURRIED_DIVISOR = 5,
    LONG_RUNNING_ITERATIONS = 100,
    /* Copies of a method inside itself. Nested loops run short of registers. */
    MAX_RECURSION = 1,
    MAX_RECURSION_IN_HOT_SPOT = 4,
};

#define HURRIED_BAR 0.2F
#define BAR 0.008F
#define HOT_SPOT_BAR 0.002F
#define FUNCTION_PRIORITY 100.0F
#define RARE_FREQUENCY 0.02F
#define EARLY_EXIT_WEIGHT 0.1F
#define SETUP_WEIGHT 0.3F /* the least weight of a call that may lay out objects for a later loop */

/* What inlining gains, in units of the call that it saves. */
typedef struct {
    float amount;
    bool has_fresh, has_function;
    bool is_specializing; /* the callee's loops gain too */
} Benefit;

static void add_reference_benefit(const Builder *b, Benefit *benefit, Node *argument, const Class *declared)
{
    RefType type = simplify_type(b->simplifier, b->path.block, argument);
    bool has_function = carries_function(b, argument);
    bool has_fresh = argument->op == IR_BOX || (argument->op == IR_NEW && is_fresh(b, argument));
    bool is_sharper = type.klass && type.klass != declared && (type.is_exact || type.klass->concrete_count == 1);
    benefit->amount += has_function ? 6 : has_fresh ? 3 : is_sharper ? 2 : is_fresh(b, argument) ? 1 : 0;
    benefit->has_function |= has_function;
    benefit->has_fresh |= has_fresh;
    benefit->is_specializing |= has_function || (is_sharper && !class_is_array(type.klass));
}

static Benefit benefit_of(const Builder *b, const Method *callee, Node **args, const Outline *outline)
{
    Benefit benefit = {.amount = callee->bytecode_length <= flags.MaxInlineSize ? 2 : 1};
    const char *descriptor = callee->descriptor->text + 1;
    for (uint32_t i = 0; i < callee->arg_count; i++) {
        bool is_receiver = i == 0 && !method_is_static(callee);
        if (args[i]->type == TYPE_REF)
            add_reference_benefit(b, &benefit, args[i],
                                  is_receiver ? callee->owner : declared_type(callee->owner, descriptor).klass);
        benefit.amount += args[i]->op == IR_CONSTANT ? 0.5F : 0;
        descriptor = is_receiver ? descriptor : descriptor_skip_type(descriptor);
    }
    if (outline->allocates && callee->result_kind == KIND_REF)
        benefit.amount += 2;
    const ProfileCell *cell = current_cell(b);
    if (cell && cell->marks & MARK_THREW)
        benefit.amount += 4;
    return benefit;
}

/* Another link of a chain of fresh objects, such as the next stage of a stream, is no recursion. */
static uint32_t activations(const Scope *scope, const Method *method, Node **args)
{
    const Node *receiver = method_is_static(method) ? NULL : args[0];
    uint32_t count = 0;
    for (; scope; scope = scope->caller)
        count += scope->method == method && !(receiver && receiver->op == IR_NEW && scope->receiver &&
                                              scope->receiver->op == IR_NEW && scope->receiver->id > receiver->id);
    return count;
}

static bool is_straight(const RegisterCode *code)
{
    for (uint32_t i = 0; i < code->insn_count; i++)
        if (code->info[i].op == RC_IF || code->info[i].op == RC_LOOP || code->info[i].variant == VARIANT_UNRESOLVED)
            return false;
    return true;
}

/* The callee itself, or its overrides and those that it overrides. */
static uint32_t activations_of_selector(const Scope *scope, const Method *callee)
{
    uint32_t count = 0;
    for (; scope; scope = scope->caller)
        count += scope->method->name == callee->name && scope->method->descriptor == callee->descriptor;
    return count;
}

static uint32_t node_budget(const Compilation *c)
{
    return c->is_hot_spot ? flags.HotInlineNodeBudget : flags.InlineNodeBudget / (c->is_hurried ? HURRIED_DIVISOR : 1);
}

static float least_priority(const Compilation *c)
{
    return c->is_hot_spot ? HOT_SPOT_BAR : c->is_hurried ? HURRIED_BAR : BAR;
}

static InlineVerdict refuse(const char *reason)
{
    return (InlineVerdict){.reason = reason};
}

/* For a call that is refused only because of what all of the callee would cost. */
static InlineVerdict refuse_whole(const Builder *b, float frequency, const char *reason)
{
    float least_weight = b->c->is_hot_spot ? RARE_FREQUENCY : EARLY_EXIT_WEIGHT;
    return (InlineVerdict){.reason = reason,
                           .may_inline_early_exits =
                               b->c->tier == 4 && !b->c->is_hurried && frequency * b->unit_weight >= least_weight};
}

static InlineVerdict force(const char *reason)
{
    return (InlineVerdict){.inlines = true, .reason = reason, .is_shallow = true};
}

/* One call of these, even a cold one, makes an object escape with all those that it meets in a phi. */
static bool is_small_factory(const Method *callee, const Outline *outline, const Benefit *benefit)
{
    bool makes_object = callee->name == SYM("<init>")
                            ? benefit->has_fresh && !class_is_subtype(callee->owner, known.Throwable)
                            : outline->allocates && callee->result_kind == KIND_REF;
    return makes_object && outline->size <= FACTORY_SIZE;
}

static InlineVerdict weigh(const Builder *b, const Method *callee, Node **args, float frequency, const Outline *outline)
{
    const Compilation *c = b->c;
    const Scope *scope = b->scope;
    Benefit benefit = benefit_of(b, callee, args, outline);
    bool is_small = callee->bytecode_length <= flags.MaxInlineSize;
    if (scope->depth >= flags.MaxInlineLevel)
        return refuse("inlining too deep");
    bool may_recur_deeply = c->is_hot_spot && !outline->loops && outline->size <= RECURSIVE_SIZE;
    if (!may_recur_deeply && activations(scope, callee, args) > MAX_RECURSION)
        return refuse_whole(b, frequency, "recursive inlining is too deep");
    /* The nodes of a tree interpreter would each get a copy of all the others. */
    if (outline->calls && b->wide_switch_depth > 0 && activations_of_selector(scope, callee) > MAX_RECURSION)
        return refuse("polymorphic recursion");
    if (outline->loops && !benefit.is_specializing && tiers_iterations_per_call(callee) > LONG_RUNNING_ITERATIONS)
        return refuse_whole(b, frequency, "runs long on its own");

    bool shapes_objects = outline->size <= SHAPING_SIZE && frequency >= RARE_FREQUENCY &&
                          (benefit.has_fresh || (callee->result_kind == KIND_REF && (is_small || outline->allocates)));
    float weight = frequency * b->unit_weight;
    if (is_small || shapes_objects || benefit.has_function)
        weight = fmaxf(weight, fminf(frequency, 1) * SETUP_WEIGHT);
    /* Compiled code shows what the callee will inline in turn. */
    float cost = fmaxf((float)outline->size + 1, c->is_hot_spot ? 0 : (float)tiers_compiled_nodes(callee) / 2);
    float priority = weight * benefit.amount / cost;
    /* The way from a lambda to the loop that calls it is worth that loop, however seldom it runs itself. */
    bool leads_to_function = c->is_hot_spot && b->root_makes_functions && frequency >= RARE_FREQUENCY &&
                             (shapes_objects || (benefit.has_function && outline->size <= 2 * SHAPING_SIZE));
    if (leads_to_function)
        priority = fmaxf(priority, FUNCTION_PRIORITY * fminf(frequency, 1));
    if (is_small_factory(callee, outline, &benefit))
        priority = fmaxf(priority, BAR);
    if (priority < least_priority(c))
        return refuse_whole(b, frequency,
                            frequency < RARE_FREQUENCY ? "low call site frequency" : "too little benefit for its size");

    /* A call ranks below the one that it is part of, and below an equal one that comes earlier. */
    priority = fminf(priority, scope->priority) * (0.999F - (float)scope->index * 1e-6F);
    if (priority <= b->bar || b->inlined_nodes > EXPLORED_BUDGETS * node_budget(c))
        return refuse("node budget is spent");
    return (InlineVerdict){true,
                           benefit.has_function ? "inline (takes a lambda)"
                           : is_small           ? "inline"
                                                : "inline (hot)",
                           priority, .is_shallow = benefit.has_function || benefit.has_fresh};
}

InlineVerdict inline_verdict(const Builder *b, const Method *callee, Node **args, float frequency)
{
    const Scope *scope = b->scope;
    bool optimizes = b->c->tier == 4;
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
        return force("accessor");
    if (!callee->code)
        return refuse(callee->access & ACC_NATIVE ? "native method" : "never interpreted");
    if (scope->level >= MAX_FORCED_LEVEL || b->emitted_count > node_budget(b->c) + MAX_FORCED_NODES)
        return refuse("too large already");
    if (callee->flags & METHOD_FORCE_INLINE && optimizes)
        return force("force inline by annotation");
    if (activations(scope, callee, args) > (optimizes ? MAX_RECURSION_IN_HOT_SPOT : 0))
        return refuse_whole(b, frequency, "recursive inlining is too deep");
    if (is_commanded && optimizes)
        return force("force inline by CompileCommand");
    if (callee->bytecode_length <= TRIVIAL_BYTES && is_straight(callee->code))
        return force("trivial");
    if (!optimizes)
        return refuse("tier 3 inlines only trivial methods");
    if (callee->bytecode_length > MAX(flags.MaxInlineSize, flags.FreqInlineSize * (b->c->is_hot_spot ? 2 : 1)))
        return refuse_whole(b, frequency, "too big");
    Outline outline = method_outline(callee);
    if (outline.size <= TRIVIAL_SIZE && !outline.loops && !outline.calls)
        return force("inline (no larger than a call)");
    return weigh(b, callee, args, frequency, &outline);
}

static int by_falling_priority(const void *a, const void *b)
{
    float x = ((const InlinedCall *)a)->priority, y = ((const InlinedCall *)b)->priority;
    return (x < y) - (x > y);
}

float inline_next_bar(Builder *b)
{
    uint32_t budget = node_budget(b->c), spent = 0;
    if (b->inlined_nodes <= budget + budget / 8)
        return 0;
    qsort(b->inlined.items, b->inlined.count, sizeof(InlinedCall), by_falling_priority);
    VEC_EACH(call, b->inlined)
        if ((spent += call->node_count) > budget)
            return call->priority;
    return 0;
}
