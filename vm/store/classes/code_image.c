/* The image of a method's register code. Handlers stay as they are: they have the same address in every run. */
#include "vm/store/classes/image.h"

static size_t switch_table_bytes(const SwitchTable *table)
{
    return sizeof *table + (2 * (size_t)table->count + 1) * sizeof(int32_t);
}

Bytes code_image_make(Arena *arena, const RegisterCode *code)
{
    Image made = image_new(arena, 16 + 4 * code->insn_count), *image = &made;
    image_add(image, code, sizeof *code + code->insn_count * sizeof(Insn));
    InsnInfo *info = image_add(image, code->info, code->insn_count * sizeof(InsnInfo));
    const CatchRange *catches = image_add(image, code->catches, code->catch_count * sizeof(CatchRange));
    for (uint32_t i = 0; i < code->insn_count; i++) {
        if (code->info[i].op == RC_SWITCH) {
            const SwitchTable *table = FROM_LOW(const SwitchTable, code->insns[i].x);
            Low offset = LOW(image_add(image, table, switch_table_bytes(table)));
            IMAGE_AT(image, RegisterCode, 0)->insns[i].x = (int32_t)offset;
        } else if (code->info[i].op == RC_OPERANDS) {
            const CallOperands *call = (const CallOperands *)&code->insns[i];
            Low offset = LOW(image_add(image, call_operands(call), call->count * sizeof(Operand)));
            ((CallOperands *)&IMAGE_AT(image, RegisterCode, 0)->insns[i])->operands = offset;
        }
    }
    RegisterCode *copy = IMAGE_AT(image, RegisterCode, 0);
    copy->owner = NULL;
    copy->info = info;
    copy->catches = catches;
    return image_bytes(image);
}

/* Takes the piece that an instruction has apart, if any. */
static bool restore_insn(ImageReader *reader, Insn *insn, RegisterOp op)
{
    if (op == RC_SWITCH)
        return image_left_bytes(reader) &&
               (insn->x = (int32_t)LOW(image_take(reader, switch_table_bytes((const SwitchTable *)reader->next))));
    CallOperands *call = (CallOperands *)insn;
    if (op == RC_OPERANDS)
        return (call->operands = LOW(image_take(reader, call->count * sizeof(Operand))));
    return true;
}

RegisterCode *code_image_restore(Bytes image, const Class *draft)
{
    ImageReader reader = image_copy_for(draft, image.data, image.length);
    RegisterCode *code = image_take(&reader, offsetof(RegisterCode, insns));
    if (!code || !image_take(&reader, code->insn_count * sizeof(Insn)) ||
        !IMAGE_TAKE(&reader, code->info, code->insn_count) ||
        (code->catch_count && !IMAGE_TAKE(&reader, code->catches, code->catch_count)))
        return NULL;
    for (uint32_t i = 0; i < code->insn_count; i++)
        if (!restore_insn(&reader, &code->insns[i], code->info[i].op))
            return NULL;
    return image_left_bytes(&reader) ? NULL : code;
}
