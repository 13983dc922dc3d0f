/* Reflection and method handles. */
#include "jit/build/intrinsics/intrinsic.h"

static bool is_compile_constant(Site *site)
{
    return gives(site, int_constant(site->b, site->args[0]->op == IR_CONSTANT));
}

/* The caller of the method that asks, unless it is one of those that a stack walk would skip. */
static bool caller_class(Site *site)
{
    const Scope *asker = site->b->scope, *caller = asker->caller;
    if (!caller || !(asker->method->flags & METHOD_CALLER_SENSITIVE) ||
        caller->method->flags & (METHOD_HIDDEN | METHOD_LAMBDA_FORM) ||
        caller->method->owner->package == SYM("java/lang/reflect") ||
        caller->method->owner->package == SYM("jdk/internal/reflect"))
        return false;
    return gives(site, graph_object(site->b->graph, caller->method->owner->mirror));
}

const Intrinsic reflection_intrinsics[] = {
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", NULL, is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", NULL, first_argument, 0},
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, caller_class, 0},
    {0},
};
