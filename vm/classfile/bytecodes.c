#include "vm/classfile/bytecodes.h"

#include "vm/link/class.h"

#define AS_BYTECODE_INFO(name, opcode, length, effect) [opcode] = {#name, effect, length},
const BytecodeInfo bytecode_info[BYTECODE_COUNT] = {FOR_EACH_BYTECODE(AS_BYTECODE_INFO)};

static uint32_t switch_operands_bci(uint32_t bci)
{
    return ALIGN_UP(bci + 1, 4);
}

static int64_t switch_word(const uint8_t *code, uint32_t bci, uint32_t index)
{
    return (int32_t)read_u4(code + switch_operands_bci(bci) + 4 * (size_t)index);
}

static int64_t switch_count(const uint8_t *code, uint32_t bci)
{
    return code[bci] == BC_TABLESWITCH ? switch_word(code, bci, 2) - switch_word(code, bci, 1) + 1
                                       : switch_word(code, bci, 1);
}

static int64_t variable_length(const uint8_t *code, uint32_t code_length, uint32_t bci)
{
    if (code[bci] == BC_WIDE) {
        uint8_t op = bci + 1 < code_length ? code[bci + 1] : BC_NOP;
        bool names_local = (op >= BC_ILOAD && op <= BC_ALOAD) || (op >= BC_ISTORE && op <= BC_ASTORE) || op == BC_RET;
        return op == BC_IINC ? 6 : names_local ? 4 : 0;
    }
    bool is_table = code[bci] == BC_TABLESWITCH;
    uint32_t cases_bci = switch_operands_bci(bci) + (is_table ? 12 : 8);
    if (cases_bci > code_length || switch_count(code, bci) < is_table)
        return 0;
    return cases_bci - bci + switch_count(code, bci) * (is_table ? 4 : 8);
}

uint32_t bytecode_length_at(const uint8_t *code, uint32_t code_length, uint32_t bci)
{
    if (code[bci] >= BYTECODE_COUNT)
        return 0;
    int64_t length = bytecode_info[code[bci]].length;
    if (!length)
        length = variable_length(code, code_length, bci);
    return bci + length <= code_length ? (uint32_t)length : 0;
}

uint32_t bytecode_switch_count(const uint8_t *code, uint32_t bci)
{
    return (uint32_t)switch_count(code, bci);
}

SwitchCase bytecode_switch_case(const uint8_t *code, uint32_t bci, uint32_t index)
{
    if (index == switch_count(code, bci))
        return (SwitchCase){0, bci + switch_word(code, bci, 0)};
    if (code[bci] == BC_TABLESWITCH)
        return (SwitchCase){(int32_t)(switch_word(code, bci, 1) + index), bci + switch_word(code, bci, 3 + index)};
    return (SwitchCase){(int32_t)switch_word(code, bci, 2 + 2 * index), bci + switch_word(code, bci, 3 + 2 * index)};
}
