#include "jit/inspect/register_text.h"

#include <stdio.h>

#include "jit/inspect/describe.h"
#include "jit/ir/text.h"
#include "jit/policy/tiers.h"
#include "vm/code/profile.h"
#include "vm/events/names.h"
#include "vm/flags/compile_commands.h"
#include "vm/flags/flags.h"
#include "vm/link/loader.h"

#define AS_OP_NAME(name, roles, properties) [RC_##name] = #name,
static const char *const op_names[RC_OP_COUNT] = {FOR_EACH_REGISTER_OP(AS_OP_NAME)};

static void add_operation(Text *text, const InsnInfo *info)
{
    for (const char *letter = op_names[info->op]; *letter; letter++)
        text_printf(text, "%c", *letter == '_' ? '_' : *letter - 'A' + 'a');
    if (info->kind != KIND_NONE && info->kind != KIND_VOID)
        text_printf(text, ".%s", kind_info[info->kind].keyword);
    if (info->op == RC_IF)
        text_printf(text, " %s", ir_condition_names[info->variant / 2]);
}

static void add_constant(Text *text, Kind kind, const Insn *insn)
{
    Value value = {.bits = (uint32_t)insn->x | (uint64_t)insn->y << 32};
    if (kind == KIND_FLOAT || kind == KIND_DOUBLE)
        text_printf(text, " %g", kind == KIND_FLOAT ? value.f : value.d);
    else
        text_printf(text, " %ld", kind == KIND_LONG ? value.j : value.i);
}

static void add_operands(Text *text, const RegisterCode *code, uint32_t index)
{
    const InsnInfo *info = &code->info[index];
    const Insn *insn = &code->insns[index];
    if (info->op == RC_CONSTANT)
        add_constant(text, info->kind, insn);
    for (uint32_t i = 0; op_has_operands(info->op) && i < insn_call(insn)->count; i++)
        text_printf(text, " s%u", call_operands(insn_call(insn))[i].slot);
    for (uint32_t position = 0; position < 3; position++) {
        Operand operand = insn_read_operand(code, index, position);
        char role = register_op_info[info->op].roles[position];
        if (operand.kind != KIND_NONE)
            text_printf(text, " s%u", operand.slot);
        else if (role == 'C' || (role == 'K' && info->op == RC_IF))
            text_printf(text, " %d", insn->x);
    }
    bool jumps = info->op == RC_IF || info->op == RC_GOTO || info->op == RC_SWITCH;
    for (uint32_t edge = 0; jumps && edge < insn_edge_count(code, index); edge++)
        text_printf(text, "%s %u", edge ? "" : " ->", insn_edge_target(code, index, edge));
}

const char *describe_register_insn(Arena *arena, const Method *method, uint32_t index)
{
    const RegisterCode *code = method->code;
    SCOPED_TEXT(text);
    if (insn_result_slot(code, index) != NO_SLOT)
        text_printf(&text, "s%u = ", insn_result_slot(code, index));
    add_operation(&text, &code->info[index]);
    add_operands(&text, code, index);
    if (insn_has(code, index, RC_RESOLVES) && code->info[index].variant == VARIANT_UNRESOLVED)
        text_add(&text, " (unresolved)");
    return arena_copy(arena, text.chars, text.length + 1);
}

static const char PROFILE_INDENT[] = "           ";

static void add_edge_counts(Text *text, const RegisterCode *code, uint32_t index, const uint32_t *counts)
{
    if (code->info[index].op == RC_IF)
        return text_printf(text, "%staken %u, not taken %u\n", PROFILE_INDENT, counts[0], counts[1]);
    const SwitchTable *table = FROM_LOW(const SwitchTable, code->insns[index].x);
    for (uint32_t edge = 0; edge < table->count; edge++)
        text_printf(text, "%scase %d: %u\n", PROFILE_INDENT, table->words[edge], counts[edge]);
    text_printf(text, "%sdefault: %u\n", PROFILE_INDENT, counts[table->count]);
}

static void add_seen_classes(Text *text, const ProfileCell *cell)
{
    SeenClass seen[PROFILED_CLASSES];
    for (uint32_t i = 0, count = profile_seen_classes(cell, seen); i < count; i++) {
        text_printf(text, "%sclass ", PROFILE_INDENT);
        text_add_class(text, seen[i].klass, SYNTAX_LINE);
        text_printf(text, ": %u\n", seen[i].count);
    }
    if (cell->other_count)
        text_printf(text, "%sother classes: %u\n", PROFILE_INDENT, cell->other_count);
}

static void add_profile(Text *text, const Method *method, uint32_t index)
{
    const RegisterCode *code = method->code;
    RegisterOp op = code->info[index].op;
    ProfileCell *cell = profile_cell(method, &code->insns[index]);
    if (op == RC_IF || op == RC_SWITCH)
        add_edge_counts(text, code, index, profile_edge_counts(cell, op));
    else if (insn_has(code, index, RC_PROFILED))
        add_seen_classes(text, cell);
    if (cell->marks & MARK_NULL_SEEN)
        text_printf(text, "%snull seen\n", PROFILE_INDENT);
    if (cell->marks & MARK_THREW)
        text_printf(text, "%shas thrown\n", PROFILE_INDENT);
    for (int reason = 0; reason < REASON_COUNT; reason++)
        if (cell->marks & 1U << reason)
            text_printf(text, "%sfailed guard: %s\n", PROFILE_INDENT, reason_names[reason]);
}

void text_add_register_code(Text *text, const Method *method)
{
    const RegisterCode *code = method->code;
    if (!profile_exists(method))
        text_add(text, "  no profile\n");
    else if (method->tiers)
        text_printf(text, "  profiled for about %lu calls and %lu loop iterations\n", method->tiers->calls.count,
                    method->tiers->loops.count);
    for (uint32_t index = 0; index < code->insn_count; index = insn_following(code, index)) {
        SCOPED_ARENA(arena);
        int32_t bci = code->info[index].bci, line = method_line_number(method, bci);
        text_printf(text, "%5u  %-40s ; @%d ", index, describe_register_insn(&arena, method, index), bci);
        text_add_escaped(text, describe_bytecode(&arena, method, bci), SYNTAX_LINE);
        text_add(text, line < 0 ? "\n" : arena_printf(&arena, " (line %d)\n", line));
        if (profile_exists(method))
            add_profile(text, method, index);
    }
    for (const CatchRange *range = code->catches; range < code->catches + code->catch_count; range++) {
        text_printf(text, "  from %u until %u, %u catches ", range->start, range->end, range->handler);
        text_add_escaped(text,
                         range->catch_type ? pool_class_name(&method->owner->pool, range->catch_type)->text : "all",
                         SYNTAX_LINE);
        text_add(text, "\n");
    }
}

/* Returns how many. */
static uint32_t print_profiles_of(const Class *c)
{
    uint32_t count = 0;
    for (const Method *method = c->methods; method < c->methods + c->method_count; method++) {
        if (!method->code || !(compile_command_matches(FILTER_PRINT_PROFILE, method) ||
                               (flags.PrintMethodData && profile_exists(method))))
            continue;
        SCOPED_TEXT(text);
        text_add_method(&text, method, SYNTAX_LINE);
        text_add(&text, "\n");
        text_add_register_code(&text, method);
        printf("# profile of %s", text.chars);
        count++;
    }
    return count;
}

static void print_profiles(UNUSED const Event *event)
{
    uint32_t count = 0;
    for (const Loader *loader = boot_loader; loader; loader = loader->next)
        for (const Class *c = loader->is_unloaded ? NULL : loader->defined; c; c = c->next_defined)
            count += print_profiles_of(c);
    if (!count && flags.PrintProfile)
        warn_user("-XX:PrintProfile: no method that has run matches %s", flags.PrintProfile);
}

void profile_dump_subscribe(void)
{
    compile_commands_add_filter(FILTER_PRINT_PROFILE, "PrintProfile", flags.PrintProfile);
    events_subscribe(EVENT_vm_end, print_profiles);
}
