/* Stitches a small callee into its caller, with no frame of its own.
 *
 * Nothing can see that frame missing, as inlined code reaches no safepoint: where it would leave the fast path, it
 * starts over with a real call. So it may leave only before its first effect, and may itself call only what is inlined.
 */
#include "jit/stitch/stitch.h"
#include "jit/stitch/stitcher.h"
#include "vm/flags/compile_commands.h"
#include "vm/interp/call.h"
#include "vm/interp/routine.h"

enum {
    MAX_CALLEE_INSNS = 96,
    MAX_CALLEE_SLOTS = 64,
    INSNS_FOR_ONE_CALL = 40, /* that are stitched, those of deeper callees included */
};

/* JVMS ireturn: a result is narrowed to its declared type. */
static void stitch_result(Stitcher *s, const Scope *scope, uint32_t index)
{
    const InsnInfo *info = &scope->code->info[index];
    if (info->variant == VARIANT_FREEZES)
        glue(s, GLUE_FENCE, (Filling){0});
    if (info->kind == KIND_VOID)
        return;
    uint32_t slot = frame_slot(scope, scope->code->insns[index].a);
    if (kind_widened(info->kind) == info->kind) {
        load_a(s, slot);
        return;
    }
    load_b(s, slot);
    assemble(&s->as,
             info->kind == KIND_BOOLEAN ? stencil_for(RC_AND, KIND_INT, VARIANT_CONSTANT, false)
                                        : stencil_for(RC_CONVERT, info->kind, KIND_INT, false),
             (Filling){.x = 1});
}

static bool can_be_inlined(Stitcher *s, const Scope *scope, uint32_t index)
{
    RegisterOp op = scope->code->info[index].op;
    if (op == RC_LOOP || op == RC_SWITCH || op == RC_MONITOR_ENTER || op == RC_MONITOR_EXIT)
        return false;
    uint32_t variant = scope->code->info[index].variant;
    bool is_bound = op == RC_CALL && (variant < VARIANT_VIRTUAL || variant == VARIANT_GETTER);
    s->lacks_profile = !is_bound && insn_has(scope->code, index, RC_PROFILED) && !profile_exists(scope->method);
    return !s->lacks_profile;
}

/* The paths form a tree, and each ends with the result in a. Returns whether there are several. */
static bool stitch_paths(Stitcher *s, const Scope *scope, uint32_t index, Label done)
{
    while (!s->inlining_fails) {
        if (--s->inlining_budget < 0 || !can_be_inlined(s, scope, index)) {
            s->inlining_fails = true;
            break;
        }
        RegisterOp op = scope->code->info[index].op;
        if (op == RC_RETURN) {
            stitch_result(s, scope, index);
            break;
        }
        Edge other = {0};
        index = op == RC_IF ? stitch_branch(s, scope, index, &other) : stitch_insn(s, scope, index);
        if (!other.label)
            continue;
        bool had_effect = s->has_effect;
        stitch_paths(s, scope, index, done);
        glue(s, GLUE_JUMP, (Filling){.jump = done});
        bool has_effect = s->has_effect;
        s->has_effect = had_effect;
        s->known = other.known;
        label_bind(&s->as, other.label);
        glue(s, GLUE_COUNT, (Filling){.x = LOW(other.counter)});
        stitch_paths(s, scope, other.target, done);
        s->has_effect |= has_effect;
        return true;
    }
    return false;
}

/* The profile of compiled code stands still, so stitching again would not cure a miss in it. */
static bool is_candidate(const Stitcher *s, const Scope *scope, const Method *callee)
{
    return callee->code && callee->code->insn_count <= MAX_CALLEE_INSNS &&
           callee->code->slot_count <= MAX_CALLEE_SLOTS && scope->depth < MAX_STITCHED_DEPTH &&
           !(callee->flags & METHOD_DONT_INLINE) && (s->is_early || !method_is_compiled(callee));
}

static bool runs_its_bytecode(const Method *callee)
{
    return !vm_native_find(callee) && !routine_find(callee) && !compile_command_matches(COMMAND_EXCLUDE, callee) &&
           !compile_command_matches(COMMAND_DONT_INLINE, callee);
}

bool stitch_inlined(Stitcher *s, const Scope *scope, Method *callee, const uint32_t *arguments, uint32_t first_slot)
{
    if (!is_candidate(s, scope, callee))
        return false;
    Stitcher before = *s;
    if (!scope->depth) {
        s->inlining_fails = false;
        s->inlining_budget = INSNS_FOR_ONE_CALL;
    }
    save_a(s);
    Scope inner = {callee, callee->code, scope->depth + 1, first_slot, arguments};
    Label done = label_new(&s->as);
    bool has_several_paths = stitch_paths(s, &inner, 1, done);
    if (s->inlining_fails || !runs_its_bytecode(callee)) {
        before.lacks_profile = s->lacks_profile && !method_is_compiled(callee);
        *s = before;
        return false;
    }
    label_bind(&s->as, done);
    VEC_PUSH(s->as.arena, s->inlined, {LOW(callee), before.as.size_bytes, s->as.size_bytes});
    if (has_several_paths)
        s->known = (Known){NO_SLOT, NO_SLOT, false, before.known.objects};
    s->has_effect &= scope->depth > 0;
    return true;
}
