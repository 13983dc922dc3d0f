/* Stitches calls. A virtual one tests for each class that the profile has seen, so that every call instruction has one
 * target and is predicted. */
#include "jit/stitch/stitch.h"
#include "jit/stitch/stitcher.h"
#include "vm/flags/flags.h"
#include "vm/link/dispatch.h"

typedef struct {
    const Scope *scope;
    const Insn *insn;
    const CallOperands *call;
    uint32_t variant;
} Site;

typedef struct {
    Class *klass;
    uint16_t *counter;
    uint32_t count;
    Method *target;
    Label call_label;
} Receiver;

/* Those in registers go first, as the others pass through a. */
static void pass_arguments(Stitcher *s, const Site *site)
{
    const Operand *operands = call_operands(site->call);
    save_a(s); /* the collector may look at the arguments of a call that is under way */
    Known known = s->known;
    for (int from_registers = 1; from_registers >= 0; from_registers--)
        for (uint32_t i = 0; i < site->call->count; i++)
            if ((operands[i].slot == known.in_a || operands[i].slot == known.in_b) == from_registers)
                copy_slot(s, operands[i].slot, site->call->frame_offset + i);
    if (site->variant == VARIANT_APPENDIX) {
        uint32_t slot = site->call->frame_offset + site->call->count;
        assemble(&s->as, stencil_for(RC_LOAD_CONSTANT, KIND_REF, VARIANT_PLAIN, false),
                 (Filling){.x = site->call->appendix});
        note_written(s, slot, true);
        save_a(s);
    }
}

static bool stitch_without_call(Stitcher *s, const Site *site, Method *callee)
{
    const Scope *scope = site->scope;
    uint32_t arguments[site->call->count + 1];
    for (uint32_t i = 0; i < site->call->count; i++)
        arguments[i] = frame_slot(scope, call_operands(site->call)[i].slot);
    if (site->variant == VARIANT_APPENDIX)
        return stitch_lambda(s, scope, site->insn, arguments);
    return stitch_native(s, callee, arguments) ||
           stitch_inlined(s, scope, callee, arguments, scope->first_slot + scope->code->slot_count);
}

/* With no callee, it is in c. */
static void call(Stitcher *s, const Site *site, Method *callee)
{
    s->lacks_profile &= site->scope->depth > 0;
    if (callee && flags.Inline && stitch_without_call(s, site, callee))
        return;
    if (site->scope->depth) {
        s->inlining_fails = true;
        return;
    }
    if (s->lacks_profile && s->is_early) /* if this call is made often, the next version will know more */
        glue(s, GLUE_COUNT, (Filling){.x = LOW(s->miss_counter)});
    if (callee)
        stitch_slot_entry(callee);
    pass_arguments(s, site);
    glue(s, callee ? GLUE_CALL : GLUE_CALL_SELECTED,
         (Filling){.x = LOW(callee), .y = LOW(site->insn), .z = site->call->frame_offset * sizeof(Value)});
    forget_registers(s);
}

/* Lists the classes that can be tested for, commonest first. `*is_all` says whether the profile has no others. */
static uint32_t list_receivers(const Stitcher *s, const Site *site, ProfileCell *cell, Receiver *receivers,
                               bool *is_all)
{
    SeenClass seen[PROFILED_CLASSES];
    uint32_t seen_count = profile_seen_classes(cell, seen), count = 0;
    for (const SeenClass *one = seen; one < seen + seen_count; one++) {
        Method *target = may_name_class(s, one->klass)
                             ? method_select_quietly(one->klass, FROM_LOW(Method, site->call->method))
                             : NULL;
        if (!target)
            continue;
        uint32_t place = count++;
        for (; place > 0 && receivers[place - 1].count < one->count; place--)
            receivers[place] = receivers[place - 1];
        receivers[place] = (Receiver){one->klass, profile_count_of(cell, LOW(one->klass)), one->count, target, 0};
    }
    *is_all = count == seen_count && !cell->other_count;
    return count;
}

static void count_class(Stitcher *s, const Site *site, const uint16_t *counter)
{
    glue(s, GLUE_COUNT_CLASS, (Filling){.x = LOW(counter), .slow = exit_label(s, site->scope, EXIT_MISS)});
}

static void call_selected(Stitcher *s, const Site *site, ProfileCell *cell, uint32_t tested_count)
{
    if (tested_count == PROFILED_CLASSES)
        count_class(s, site, &cell->other_count);
    else
        glue(s, GLUE_RECORD_CLASS, (Filling){.x = LOW(cell)});
    if (site->variant < VARIANT_INTERFACE)
        glue(s, GLUE_SELECT_VIRTUAL, (Filling){.x = offsetof(Class, vtable) + site->insn->x * sizeof(Low)});
    else
        glue(s, GLUE_SELECT_INTERFACE, (Filling){.x = site->insn->x, .slow = exit_label(s, site->scope, EXIT_SLOW)});
    call(s, site, NULL);
}

static Label earlier_call(const Receiver *receivers, const Receiver *receiver)
{
    while (receivers->target != receiver->target)
        receivers++;
    return receivers->call_label;
}

static bool call_by_class(Stitcher *s, const Site *site)
{
    ProfileCell *cell = profile_cell(site->scope->method, site->insn);
    Receiver receivers[PROFILED_CLASSES];
    bool is_all;
    uint32_t count = list_receivers(s, site, cell, receivers, &is_all);
    if (is_all && !count) {
        stitch_exit(s, site->scope, EXIT_MISS);
        s->inlining_fails = true;
        return false;
    }
    Known before = s->known;
    bool had_effect = s->has_effect, has_effect = false;
    Label done = label_new(&s->as);
    for (Receiver *receiver = receivers; receiver < receivers + count; receiver++) {
        bool is_last = is_all && receiver == receivers + count - 1;
        Label next = is_last ? exit_label(s, site->scope, EXIT_MISS) : label_new(&s->as);
        glue(s, GLUE_GUARD_CLASS, (Filling){.x = LOW(receiver->klass), .jump = next});
        count_class(s, site, receiver->counter);
        Label shared = earlier_call(receivers, receiver);
        if (!shared) {
            label_bind(&s->as, receiver->call_label = label_new(&s->as));
            call(s, site, receiver->target);
        }
        if (shared || !is_last)
            glue(s, GLUE_JUMP, (Filling){.jump = shared ? shared : done});
        if (!is_last) {
            label_bind(&s->as, next);
            s->known = before;
            has_effect |= s->has_effect;
            s->has_effect = had_effect;
        }
    }
    if (!is_all)
        call_selected(s, site, cell, count);
    label_bind(&s->as, done);
    s->has_effect |= has_effect;
    if (count > 1 || !is_all)
        s->known = (Known){NO_SLOT, NO_SLOT, false, before.objects};
    return true;
}

bool stitch_call(Stitcher *s, const Scope *scope, uint32_t index)
{
    const InsnInfo *info = &scope->code->info[index];
    const Insn *insn = &scope->code->insns[index];
    Site site = {scope, insn, insn_call(insn), info->variant};
    bool is_direct = site.variant < VARIANT_VIRTUAL || site.variant == VARIANT_APPENDIX;
    if (site.call->count && !(is_direct && method_is_static(FROM_LOW(Method, insn->x)))) {
        uint32_t receiver = frame_slot(scope, insn->b);
        if (!is_direct || !is_object(s, receiver)) {
            load_b(s, receiver);
            require_object_in_b(s, scope, EXIT_SLOW);
        }
    }
    if (site.variant == VARIANT_GETTER)
        stitch_handler(s, scope, stencil_for(RC_GET_FIELD, info->kind, VARIANT_PLAIN, false), (Filling){.x = insn->x});
    else if (is_direct)
        call(s, &site, FROM_LOW(Method, insn->x));
    else if (!call_by_class(s, &site))
        return false;
    finish_insn(s, scope, index);
    return true;
}
