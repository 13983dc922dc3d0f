#include "vm/code/liveness.h"

#include <string.h>

typedef struct Answer {
    const struct Answer *next;
    uint32_t index;
    bool is_during;
    Kind kinds[];
} Answer;

/* Verified code reads a live slot as one kind on every path, so sets of kinds merge by OR. */
typedef struct Liveness {
    uint32_t block_count;
    uint32_t *starts; /* ascending, and then insn_count */
    Kind *live_in;    /* slot_count for each block */
    const Answer *_Atomic answers;
} Liveness;

static uint32_t block_of(const Liveness *liveness, uint32_t index)
{
    uint32_t low = 0, high = liveness->block_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(liveness->starts[middle] <= index ? &low : &high) = middle;
    }
    return low;
}

static Kind *live_in(const RegisterCode *code, const Liveness *liveness, uint32_t block)
{
    return &liveness->live_in[(size_t)block * code->slot_count];
}

static void add_live_at(const RegisterCode *code, const Liveness *liveness, uint32_t start, Kind *kinds)
{
    const Kind *other = live_in(code, liveness, block_of(liveness, start));
    for (uint32_t slot = 0; slot < code->slot_count; slot++)
        kinds[slot] |= other[slot];
}

/* From what is live after the instruction to what is live during it. */
static void step_over_result(const RegisterCode *code, const Liveness *liveness, uint32_t index, Kind *kinds)
{
    uint16_t result = insn_result_slot(code, index);
    if (result != NO_SLOT)
        kinds[result] = KIND_NONE;
    if (!code->catch_count || !insn_has(code, index, RC_THROWS))
        return;
    Kind overwritten = kinds[code->exception_slot];
    for (const CatchRange *range = code->catches; range < code->catches + code->catch_count; range++)
        if (catch_covers(range, index))
            add_live_at(code, liveness, range->handler, kinds);
    kinds[code->exception_slot] = overwritten;
}

static void step_over_operands(const RegisterCode *code, uint32_t index, Kind *kinds)
{
    if (op_has_operands(code->info[index].op)) {
        const CallOperands *call = insn_call(&code->insns[index]);
        for (const Operand *operand = call_operands(call); operand < call_operands(call) + call->count; operand++)
            kinds[operand->slot] = operand->kind;
        return;
    }
    for (uint32_t position = 0; position < 3; position++) {
        Operand operand = insn_read_operand(code, index, position);
        if (operand.kind != KIND_NONE)
            kinds[operand.slot] = operand.kind;
    }
}

static void walk_back_to(const RegisterCode *code, const Liveness *liveness, uint32_t index, Kind *kinds)
{
    uint32_t last = liveness->starts[block_of(liveness, index) + 1] - 1;
    last -= code->info[last].op == RC_OPERANDS;
    memset(kinds, KIND_NONE, code->slot_count);
    for (uint32_t edge = insn_edge_count(code, last); edge-- > 0;)
        add_live_at(code, liveness, insn_edge_target(code, last, edge), kinds);
    for (uint32_t i = last; i > index; i--) {
        step_over_result(code, liveness, i, kinds);
        step_over_operands(code, i, kinds);
    }
    step_over_result(code, liveness, index, kinds);
}

static Liveness *solve(const RegisterCode *code, Kind *scratch)
{
    Liveness *liveness = CLASS_NEW(code->owner, Liveness, 1);
    for (uint32_t i = 0; i < code->insn_count; i++)
        liveness->block_count += code->info[i].starts_block;
    liveness->starts = CLASS_NEW(code->owner, uint32_t, liveness->block_count + 1);
    for (uint32_t i = 0, block = 0; i <= code->insn_count; i++)
        if (i == code->insn_count || code->info[i].starts_block)
            liveness->starts[block++] = i;
    liveness->live_in = CLASS_NEW(code->owner, Kind, (size_t)liveness->block_count * code->slot_count);

    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t block = liveness->block_count; block-- > 0;) {
            walk_back_to(code, liveness, liveness->starts[block], scratch);
            step_over_operands(code, liveness->starts[block], scratch);
            changed |= memcmp(live_in(code, liveness, block), scratch, code->slot_count) != 0;
            memcpy(live_in(code, liveness, block), scratch, code->slot_count);
        }
    }
    return liveness;
}

void liveness_during(RegisterCode *code, uint32_t index, Kind *kinds)
{
    Liveness *liveness = atomic_load_explicit(&code->liveness, memory_order_acquire);
    if (!liveness) /* racing threads find the same answer */
        code->liveness = liveness = solve(code, kinds);
    walk_back_to(code, liveness, index, kinds);
}

void liveness_before(RegisterCode *code, uint32_t index, Kind *kinds)
{
    liveness_during(code, index, kinds);
    step_over_operands(code, index, kinds);
}

const Kind *liveness_remembered(RegisterCode *code, uint32_t index, bool is_during)
{
    const Liveness *liveness = atomic_load_explicit(&code->liveness, memory_order_acquire);
    for (const Answer *answer = liveness ? liveness->answers : NULL; answer; answer = answer->next)
        if (answer->index == index && answer->is_during == is_during)
            return answer->kinds;
    Answer *answer = (Answer *)CLASS_NEW(code->owner, char, sizeof *answer + code->slot_count * sizeof(Kind));
    *answer = (Answer){.index = index, .is_during = is_during};
    (is_during ? liveness_during : liveness_before)(code, index, answer->kinds);
    answer->next = code->liveness->answers;
    code->liveness->answers = answer; /* a race only loses another answer */
    return answer->kinds;
}
