/* An inlining policy: a function that says, for one call in a tier-4 compile, whether inlining it is worth while.
 *
 * It is asked only about calls that may be inlined, and while the compile is within its limits (inlining.c), so every
 * answer is safe. It runs on the compiler's threads, several at once, and again for the same call if the graph is
 * built again. */
#ifndef KILN_INLINING_H
#define KILN_INLINING_H
#include "jit/build/compilation.h"

typedef struct {
    const Compilation *compilation;
    const Method *caller, *callee; /* the caller may itself be inlined into compilation->method */
    int32_t bci;                   /* of the call, in the caller */
    Node **args;                   /* callee->arg_count of them, the receiver first */
    float frequency;               /* estimated runs for each call of compilation->method */
    uint32_t level;                /* how many inlined calls enclose this one */
    uint32_t recursion;            /* how many of the enclosing methods are the callee */
    uint32_t graph_nodes;          /* so far */
    const struct Builder *builder; /* jit/build/builder.h */
} InlineSite;

typedef struct {
    bool inlines;
    const char *reason; /* for the logs */
    /* When the calls exceed the node budget, those with the highest priorities stay. 0: whatever the budget. */
    float priority;
    bool is_shallow;             /* does not count towards MaxInlineLevel */
    bool may_inline_early_exits; /* of one that is refused */
} InlineVerdict;

static inline InlineVerdict inline_no(const char *reason)
{
    return (InlineVerdict){.reason = reason};
}

static inline InlineVerdict inline_always(const char *reason)
{
    return (InlineVerdict){.inlines = true, .reason = reason, .is_shallow = true};
}

static inline InlineVerdict inline_within_budget(const char *reason, float priority)
{
    return (InlineVerdict){.inlines = priority > 0, .reason = reason, .priority = priority};
}

typedef InlineVerdict InlinePolicy(const InlineSite *site);
extern InlinePolicy *inline_policy;                       /* the one in force */
InlineVerdict inline_by_priority(const InlineSite *site); /* the built-in one */

bool method_is_trivial(const Compilation *c, const Method *method); /* a few bytes, without a branch */
#endif
