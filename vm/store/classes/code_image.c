/* The image of a method's register code. Handlers stay as they are: they have the same address in every run. */
#include "vm/store/classes/image.h"

Bytes code_image_make(Arena *arena, const RegisterCode *code)
{
    Image made = image_new(arena, 16 + 4 * code->insn_count), *image = &made;
    image_add(image, code, sizeof *code + code->insn_count * sizeof(Insn));
    InsnInfo *info = image_add(image, code->info, code->insn_count * sizeof(InsnInfo));
    const CatchRange *catches = image_add(image, code->catches, code->catch_count * sizeof(CatchRange));
    for (uint32_t i = 0; i < code->insn_count; i++) {
        if (code->info[i].op == RC_SWITCH) {
            const SwitchTable *table = FROM_LOW(const SwitchTable, code->insns[i].x);
            Low offset = LOW(image_add(image, table, sizeof *table + (2 * table->count + 1) * sizeof(int32_t)));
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

RegisterCode *code_image_restore(void *image, const Class *owner)
{
    RegisterCode *code = image;
    code->owner = owner;
    RELOCATE(code->info, image);
    RELOCATE_UNLESS_NULL(code->catches, image);
    for (uint32_t i = 0; i < code->insn_count; i++) {
        if (code->info[i].op == RC_SWITCH)
            code->insns[i].x += (int32_t)LOW(image);
        else if (code->info[i].op == RC_OPERANDS)
            ((CallOperands *)&code->insns[i])->operands += LOW(image);
    }
    return code;
}
