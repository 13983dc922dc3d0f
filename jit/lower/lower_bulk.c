/* Lowers calls of routines, and the operations that write several elements at once. */
#include "jit/lower/lowering.h"
#include "vm/heap/object.h"
#include "vm/interp/routine.h"
#include "vm/thread/thread.h"

enum { MAX_INLINE_COPY_BYTES = 32 };

static LirVar call_routine(Lowering *l, LirType type, int64_t number, const LirVar *args, uint32_t count)
{
    Address entry = {.base = lir_low_address(l, LIR_PTR, routine_functions),
                     .offset = (int32_t)(number * sizeof *routine_functions),
                     .alias = ALIAS_METADATA};
    return lir_call(l, type, lir_load(l, LIR_PTR, entry, KIND_REF, ORDER_PLAIN), args, count);
}

static LirVar scaled(Lowering *l, Node *count, Kind kind)
{
    int shift = __builtin_ctz(kind_info[kind].size_bytes);
    if (count->op == IR_CONSTANT)
        return lir_long(l, (int64_t)(uint32_t)count->number << shift);
    LirVar wide = lir_op(l, LIR_MOVE, LIR_I64, lir_value(l, count), 0);
    return shift ? lir_op(l, LIR_SHL, LIR_I64, wide, lir_int(l, shift)) : wide;
}

static LirVar element_address(Lowering *l, Node *array, Node *index, Kind kind)
{
    return lir_op(l, LIR_ADD, LIR_PTR, lir_op(l, LIR_ADD, LIR_PTR, lir_value(l, array), scaled(l, index, kind)),
                  lir_long(l, array_data_offset(kind_info[kind].size_bytes)));
}

/* In the widest pieces that fit, of which the last may overlap the one before. All are read before any is written. */
static void copy_inline(Lowering *l, LirVar to, LirVar from, int32_t size_bytes)
{
    Kind kind = size_bytes >= 8 ? KIND_LONG : size_bytes >= 4 ? KIND_INT : size_bytes >= 2 ? KIND_CHAR : KIND_BYTE;
    int32_t piece_bytes = kind_info[kind].size_bytes, count = (size_bytes + piece_bytes - 1) / piece_bytes;
    int32_t offsets[MAX_INLINE_COPY_BYTES / 8];
    LirVar pieces[MAX_INLINE_COPY_BYTES / 8];
    for (int32_t i = 0; i < count; i++) {
        offsets[i] = i < count - 1 ? i * piece_bytes : size_bytes - piece_bytes;
        pieces[i] =
            lir_load(l, lir_type(ir_type_of(kind)), (Address){.base = from, .offset = offsets[i]}, kind, ORDER_PLAIN);
    }
    for (int32_t i = 0; i < count; i++)
        lir_store(l, (Address){.base = to, .offset = offsets[i]}, kind, ORDER_PLAIN, pieces[i]);
}

/* Whether nothing can have been written since the target's allocation. */
static bool copies_into_new(const Node *copy)
{
    const Node *before = copy->previous;
    while (before && (node_has(before, OP_PURE) || before->op == IR_GUARD))
        before = before->previous;
    return before && before == copy->inputs[0] && before->op == IR_NEW_ARRAY;
}

static void lower_copy(Lowering *l, const Node *node)
{
    Kind kind = node->kind;
    Node *count = node->inputs[4];
    LirVar to = element_address(l, node->inputs[0], node->inputs[1], kind);
    LirVar from = element_address(l, node->inputs[2], node->inputs[3], kind);
    uint64_t size_bytes = (uint64_t)(uint32_t)count->number * kind_info[kind].size_bytes;
    if (kind != KIND_REF && count->op == IR_CONSTANT && size_bytes <= MAX_INLINE_COPY_BYTES) {
        copy_inline(l, to, from, (int32_t)size_bytes);
        return;
    }
    if (kind != KIND_REF && copies_into_new(node)) {
        LirVar buffer = lir_op(l, LIR_ADD, LIR_PTR, l->thread, lir_long(l, offsetof(Thread, buffer)));
        call_routine(l, LIR_VOID, ROUTINE_COPY_INTO_NEW, (LirVar[]){to, from, scaled(l, count, kind), buffer}, 4);
        return;
    }
    int routine = kind == KIND_REF     ? ROUTINE_COPY_REFERENCES
                  : kind_is_wide(kind) ? ROUTINE_COPY_WIDE
                                       : ROUTINE_COPY_NARROW;
    call_routine(l, LIR_VOID, routine, (LirVar[]){to, from, scaled(l, count, kind)}, 3);
}

/* The base may be null, which C does not let one add to. */
static void lower_store_packed(Lowering *l, const Node *node)
{
    LirVar base = lir_op(l, LIR_MOVE, LIR_I64, lir_value(l, node->inputs[0]), 0);
    LirVar sum = lir_op(l, LIR_ADD, LIR_I64, base, lir_value(l, node->inputs[1]));
    lir_store(l, (Address){.base = lir_op(l, LIR_MOVE, LIR_PTR, sum, 0)}, (Kind)node->number, ORDER_PLAIN,
              lir_value(l, node->inputs[2]));
}

LirVar lower_bulk(Lowering *l, Node *node)
{
    switch (node->op) {
    case IR_COPY_ELEMENTS: lower_copy(l, node); return 0;
    case IR_STORE_PACKED: lower_store_packed(l, node); return 0;
    default: {
        LirVar *args = ARENA_NEW(l->arena, LirVar, node->input_count);
        for (uint32_t i = 0; i < node->input_count; i++)
            args[i] = lir_value(l, node->inputs[i]);
        return call_routine(l, lir_type(node->type), node->number, args, node->input_count);
    }
    }
}
