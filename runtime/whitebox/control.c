#include "runtime/whitebox/control.h"

#include "jit/policy/tiers.h"
#include "vm/code/register_code.h"
#include "vm/exception/exception.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/interp/stack_walk.h"
#include "vm/link/java_string.h"
#include "vm/link/loader.h"
#include "vm/thread/safepoint.h"

#define BAD_ARGUMENT JAVA_LANG("IllegalArgumentException")
#define BAD_STATE JAVA_LANG("IllegalStateException")

enum { ATTEMPTS = 3 }; /* a class that another thread loads meanwhile can void a compile */

static bool refuse(Thread *t, const char *exception, const Method *method, const char *reason)
{
    SCOPED_ARENA(arena);
    throw_new(t, exception, "%s: %s", method_external_name(&arena, method), reason);
    return false;
}

bool control_prepare(Thread *t, Method *method)
{
    if (!method->bytecode_length)
        return refuse(t, BAD_ARGUMENT, method, method->access & ACC_NATIVE ? "it is native" : "it is abstract");
    return class_initialize(t, method->owner) && register_code_of(t, method);
}

static bool find_entry(Thread *t, Method *method, int32_t bci, uint32_t *entry_index)
{
    *entry_index = STANDARD_ENTRY;
    if (bci == WHOLE_METHOD)
        return true;
    if (!control_prepare(t, method))
        return false;
    for (const RegisterCode *code = method->code; *entry_index < code->insn_count; ++*entry_index)
        if (code->info[*entry_index].op == RC_LOOP && code->info[*entry_index].bci == bci)
            return true;
    SCOPED_ARENA(arena);
    return refuse(t, BAD_ARGUMENT, method, arena_printf(&arena, "no loop starts at bci %d; see WhiteBox.loops", bci));
}

static bool require_compiler(Thread *t, const Method *method)
{
    return flags.UseCompiler || refuse(t, BAD_STATE, method, "the compiler is off (-Xint)");
}

void control_start_profiling(Thread *t, Method *method)
{
    if (!require_compiler(t, method) || !control_prepare(t, method))
        return;
    vm_mutex_lock(t, &jit_lock);
    tiers_warm_up(method);
    vm_mutex_unlock(&jit_lock);
}

/* These two need jit_lock, and return NULL or why they failed. */
static const char *stitch(Method *method)
{
    if (!tiers_stitch(method))
        return "it is too large for tier 2, or there is no room";
    Code *code = code_in_use(method, STANDARD_ENTRY);
    if (code)
        code_make_not_entrant(code, "WhiteBox");
    return NULL;
}

static const char *compile_and_wait(Thread *t, Method *method, uint32_t entry_index, int tier)
{
    const MethodTiers *tiers = tiers_warm_up(method);
    const Code *former = code_in_use(method, entry_index);
    uint32_t former_id = former ? former->id.id : 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (tiers->is_uncompilable)
            return "it is too large to compile, or an earlier compile of it has failed";
        queue_request_exactly(t, method, entry_index, tier);
        const Code *code = code_in_use(method, entry_index);
        if (code && code->id.id != former_id && code->id.tier == tier)
            return NULL;
    }
    return "no code was installed; the code cache may be full, or the compiler's worker lost";
}

void control_compile(Thread *t, Method *method, int32_t bci, int tier)
{
    SCOPED_ARENA(arena);
    uint32_t entry_index;
    if (tier > 4 || tier < (bci == WHOLE_METHOD ? 2 : 3)) {
        refuse(t, BAD_ARGUMENT, method,
               arena_printf(&arena, "the tier must be %s3 or 4, not %d", bci == WHOLE_METHOD ? "2, " : "", tier));
        return;
    }
    if (!require_compiler(t, method) || !control_prepare(t, method) || !find_entry(t, method, bci, &entry_index))
        return;
    const char *problem = tier > tiers_last()                ? "that tier is above -XX:TieredStopAtLevel"
                          : compile_command_excludes(method) ? "a CompileCommand excludes it"
                                                             : NULL;
    if (!problem) {
        vm_mutex_lock(t, &jit_lock);
        problem = tier == 2 ? stitch(method) : compile_and_wait(t, method, entry_index, tier);
        vm_mutex_unlock(&jit_lock);
    }
    if (problem)
        refuse(t, BAD_STATE, method, problem);
}

static void arm_polls(UNUSED Thread *t, UNUSED void *argument)
{
    stack_announce_invalidation();
}

/* As for a broken assumption. Code that is no longer entrant may still have frames. */
void control_deoptimize(Thread *t, Method *method)
{
    bool has_code = false;
    vm_mutex_lock(t, &hierarchy_lock);
    vm_mutex_lock(t, &jit_lock);
    for (Code *code = all_code; code; code = code->next) {
        if (code->method == method && code->state != CODE_COMPILING) {
            code->is_invalid = has_code = true;
            code_make_not_entrant(code, "WhiteBox");
        }
    }
    tiers_drop_stitched(method);
    vm_mutex_unlock(&jit_lock);
    if (has_code)
        safepoint_stop_world(t, arm_polls, NULL);
    vm_mutex_unlock(&hierarchy_lock);
}

int control_tier(Thread *t, Method *method, int32_t bci)
{
    uint32_t entry_index;
    if (!find_entry(t, method, bci, &entry_index))
        return 0;
    vm_mutex_lock(t, &jit_lock);
    const Code *code = code_in_use(method, entry_index);
    int tier = bci == WHOLE_METHOD ? tiers_current(method) : code ? code->id.tier : 0;
    vm_mutex_unlock(&jit_lock);
    return tier;
}

Object *control_final_ir(Thread *t, Method *method, int32_t bci)
{
    uint32_t entry_index;
    if (!find_entry(t, method, bci, &entry_index))
        return NULL;
    SCOPED_ARENA(arena);
    vm_mutex_lock(t, &jit_lock);
    const Code *code = code_in_use(method, entry_index);
    const char *text = code && code->final_ir ? arena_printf(&arena, "%s", code->final_ir) : NULL;
    vm_mutex_unlock(&jit_lock);
    if (!text)
        refuse(t, BAD_STATE, method, "it has no IR, as it has no code of tier 3 or 4 now; compile it first");
    return text ? string_new(t, text) : NULL;
}
