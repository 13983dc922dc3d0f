#include "jit/policy/unloading.h"

#include "jit/policy/queue.h"
#include "jit/replay/replay.h"
#include "jit/stitch/stitch.h"
#include "vm/code/profile.h"
#include "vm/link/loader.h"

static VEC(Method *) warm_methods;

static void visit_code(Code *code, RootVisitor *visit, void *context)
{
    VEC_EACH(root, code->tables.roots)
        visit(root, context);
}

void code_visit_roots(RootVisitor *visit, void *context)
{
    for (Code *code = all_code; code; code = code->next)
        visit_code(code, visit, context);
}

void code_visit_running_roots(RootVisitor *visit, void *context)
{
    code_find_running();
    for (Code *code = all_code; code; code = code->next)
        if (code->is_running || code->state == CODE_COMPILING)
            visit_code(code, visit, context);
}

void code_drop_dead(RootVisitor *visit, void *context, bool has_unloaded)
{
    for (Code *code = all_code; code; code = code->next) {
        bool is_dead = false;
        VEC_EACH(root, code->tables.roots) {
            visit(root, context);
            is_dead |= !*root;
        }
        if (is_dead) {
            code->is_invalid = true;
            code->tables.roots.count = 0;
            code_make_not_entrant(code, "unloading");
            code->id.method = code->method = NULL;
        }
    }
    if (!has_unloaded)
        return;
    queue_drop_unloaded();
    stitch_drop_unloaded();
    replay_forget_unloaded();
    for (uint32_t i = warm_methods.count; i-- > 0;) {
        if (class_is_unloaded(warm_methods.items[i]->owner))
            warm_methods.items[i] = VEC_POP(warm_methods);
        else if (profile_exists(warm_methods.items[i]))
            profile_forget_unloaded(warm_methods.items[i]);
    }
}

void unloading_note_warm(Method *method)
{
    VEC_PUSH(NULL, warm_methods, method);
}
