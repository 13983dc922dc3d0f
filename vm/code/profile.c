#include "vm/code/profile.h"

#include "vm/classfile/bytecodes.h"
#include "vm/code/quicken.h"
#include "vm/link/loader.h"

static bool may_select_target(const Method *method, const InsnInfo *info)
{
    if (info->op != RC_CALL)
        return false;
    if (info->variant != VARIANT_UNRESOLVED)
        return info->variant >= VARIANT_VIRTUAL && info->variant < VARIANT_APPENDIX;
    return method->bytecode[info->bci] == BC_INVOKEVIRTUAL || method->bytecode[info->bci] == BC_INVOKEINTERFACE;
}

void profile_start(Method *method)
{
    RegisterCode *code = method->code;
    pthread_mutex_lock(&quicken_lock);
    if (!profile_exists(method)) {
        ProfileCell *cells = CLASS_NEW(method->owner, ProfileCell, code->insn_count);
        for (uint32_t i = 0; i < code->insn_count; i++) {
            if (code->info[i].op == RC_SWITCH)
                cells[i].switch_counts = LOW(CLASS_NEW(method->owner, uint32_t, insn_edge_count(code, i)));
            else if (may_select_target(method, &code->info[i]))
                cells[i].more_classes = LOW(CLASS_NEW(method->owner, MoreClasses, 1));
        }
        __atomic_store_n(&method->profile_offset, (int32_t)((char *)cells - (char *)code->insns), __ATOMIC_RELEASE);
        handlers_choose(code, 0, code->insn_count, true);
    }
    pthread_mutex_unlock(&quicken_lock);
}

uint32_t profile_seen_classes(const ProfileCell *cell, SeenClass seen[PROFILED_CLASSES])
{
    const MoreClasses *more = FROM_LOW(const MoreClasses, cell->more_classes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < (more ? PROFILED_CLASSES : 1); i++) {
        SeenClass row = {
            FROM_LOW(Class, __atomic_load_n(i ? &more->classes[i - 1] : &cell->first_class, __ATOMIC_RELAXED)),
            __atomic_load_n(i ? &more->counts[i - 1] : &cell->first_count, __ATOMIC_RELAXED)};
        if (row.klass && row.count)
            seen[count++] = row;
    }
    return count;
}

static void forget_if_unloaded(Low *klass, uint16_t *count)
{
    if (*klass && class_is_unloaded(FROM_LOW(Class, *klass)))
        *klass = *count = 0;
}

void profile_forget_unloaded(const Method *method)
{
    const RegisterCode *code = method->code;
    for (uint32_t index = 0; index < code->insn_count; index++) {
        RegisterOp op = code->info[index].op;
        if (op == RC_IF || op == RC_SWITCH)
            continue;
        ProfileCell *cell = profile_cell(method, &code->insns[index]);
        MoreClasses *more = FROM_LOW(MoreClasses, cell->more_classes);
        forget_if_unloaded(&cell->first_class, &cell->first_count);
        for (uint32_t i = 0; more && i < COUNT_OF(more->classes); i++)
            forget_if_unloaded(&more->classes[i], &more->counts[i]);
    }
}
