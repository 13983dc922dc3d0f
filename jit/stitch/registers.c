/* Keeps track of what the registers hold, so that a value is loaded and checked once, and of the ways out. */
#include "jit/stitch/stitcher.h"
#include "vm/code/quicken.h"

void glue(Stitcher *s, Glue which, Filling holes)
{
    assemble(&s->as, &stencils[which], holes);
}

static void slot_glue(Stitcher *s, Glue which, uint32_t slot)
{
    glue(s, which + (slot < NEAR_SLOTS ? slot + 1 : 0), (Filling){.x = slot * sizeof(Value)});
}

uint32_t frame_slot(const Scope *scope, uint32_t slot)
{
    return scope->depth && slot < scope->method->arg_count ? scope->arguments[slot] : scope->first_slot + slot;
}

void save_a(Stitcher *s)
{
    if (s->known.a_is_unsaved)
        slot_glue(s, GLUE_STORE_A, s->known.in_a);
    s->known.a_is_unsaved = false;
}

void load_a(Stitcher *s, uint32_t slot)
{
    if (s->known.in_a == slot)
        return;
    save_a(s);
    if (s->known.in_b == slot)
        glue(s, GLUE_A_FROM_B, (Filling){0});
    else
        slot_glue(s, GLUE_LOAD_A, slot);
    s->known.in_a = slot;
}

void load_b(Stitcher *s, uint32_t slot)
{
    if (s->known.in_b == slot)
        return;
    if (s->known.in_a == slot)
        glue(s, GLUE_B_FROM_A, (Filling){0});
    else
        slot_glue(s, GLUE_LOAD_B, slot);
    s->known.in_b = slot;
}

void load_c(Stitcher *s, uint32_t slot)
{
    if (s->known.in_a == slot)
        glue(s, GLUE_C_FROM_A, (Filling){0});
    else
        slot_glue(s, GLUE_LOAD_C, slot);
}

void copy_slot(Stitcher *s, uint32_t from, uint32_t to)
{
    if (s->known.in_b != from)
        load_a(s, from);
    slot_glue(s, s->known.in_b == from ? GLUE_STORE_B : GLUE_STORE_A, to);
}

static uint64_t slot_bit(uint32_t slot)
{
    return slot < 64 ? 1ULL << slot : 0;
}

bool is_object(const Stitcher *s, uint32_t slot)
{
    return s->known.objects & slot_bit(slot);
}

void note_object(Stitcher *s, uint32_t slot, bool is_object)
{
    s->known.objects = (s->known.objects & ~slot_bit(slot)) | (is_object ? slot_bit(slot) : 0);
}

void note_written(Stitcher *s, uint32_t slot, bool is_object)
{
    s->known.in_a = slot;
    s->known.a_is_unsaved = true;
    if (s->known.in_b == slot)
        s->known.in_b = NO_SLOT;
    note_object(s, slot, is_object);
}

void require_object_in_b(Stitcher *s, const Scope *scope, ExitReason reason)
{
    if (!is_object(s, s->known.in_b))
        glue(s, GLUE_REQUIRE_OBJECT, (Filling){.slow = exit_label(s, scope, reason)});
    note_object(s, s->known.in_b, true);
}

void finish_insn(Stitcher *s, const Scope *scope, uint32_t index)
{
    uint32_t result = insn_result_slot(scope->code, index);
    s->known.a_is_unsaved = false;
    if (result == NO_SLOT)
        return;
    s->inlining_fails |= scope->depth && result < scope->method->arg_count;
    const InsnInfo *info = &scope->code->info[index];
    note_written(s, frame_slot(scope, result), info->op == RC_NEW || info->op == RC_NEW_ARRAY);
    if (!info->result_dies_next)
        save_a(s);
}

void forget_registers(Stitcher *s)
{
    s->known = (Known){NO_SLOT, NO_SLOT, false, s->known.objects};
}

static PendingExit exit_here(Stitcher *s, const Scope *scope, ExitReason reason)
{
    s->inlining_fails |= s->has_effect;
    if (scope->depth)
        return (PendingExit){0, s->index, EXIT_MISS, NO_SLOT};
    return (PendingExit){0, s->index, reason, s->known.a_is_unsaved ? s->known.in_a : NO_SLOT};
}

Label exit_label(Stitcher *s, const Scope *scope, ExitReason reason)
{
    PendingExit exit = exit_here(s, scope, reason);
    for (uint32_t i = s->exits.count; i-- > 0 && s->exits.items[i].index == exit.index;)
        if (s->exits.items[i].reason == exit.reason && s->exits.items[i].unsaved_slot == exit.unsaved_slot)
            return s->exits.items[i].label;
    exit.label = label_new(&s->as);
    VEC_PUSH(s->as.arena, s->exits, exit);
    return exit.label;
}

/* A resolved instruction may be an entry, so its own handler is named. Any other is not, and may be resolved later. */
static void leave(Stitcher *s, const PendingExit *exit)
{
    const InsnInfo *info = &s->method->code->info[exit->index];
    Low ip = LOW(&s->method->code->insns[exit->index]);
    uint32_t variant = info->variant;
    if (exit->unsaved_slot != NO_SLOT)
        slot_glue(s, GLUE_STORE_A, exit->unsaved_slot);
    if (exit->reason == EXIT_MISS)
        glue(s, GLUE_COUNT, (Filling){.x = LOW(s->miss_counter)});
    if (exit->reason == EXIT_SLOW)
        glue(s, GLUE_TO_HANDLER, (Filling){.y = ip, .z = LOW(op_slow_path)});
    else if (variant == VARIANT_UNRESOLVED)
        glue(s, GLUE_DISPATCH, (Filling){.y = ip});
    else
        glue(s, GLUE_TO_HANDLER, (Filling){.y = ip, .z = handler_for(info->op, info->kind, variant, true)});
}

void stitch_exit(Stitcher *s, const Scope *scope, ExitReason reason)
{
    PendingExit exit = exit_here(s, scope, reason);
    leave(s, &exit);
}

void stitch_pending_exits(Stitcher *s)
{
    VEC_EACH(exit, s->exits) {
        label_bind(&s->as, exit->label);
        leave(s, exit);
    }
}
