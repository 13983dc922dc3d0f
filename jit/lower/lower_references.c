/* The two forms of a reference: a pointer, and the 32 bits that the heap holds. A reference that is only compared or
 * stored again is never made a pointer. */
#include "jit/ir/simplify.h"
#include "jit/lower/layout.h"
#include "vm/heap/object.h"

/* Further from its load than so many instructions, a second form of a value is not worth its register. */
enum { NEAR_INSNS = 24 };

LirVar lower_loaded_reference(Lowering *l, const Node *load, LirVar compressed)
{
    l->compressed[load->id] = (Compressed){compressed, l->insns.count};
    LirVar wide = lir_op(l, LIR_MOVE, LIR_I64, compressed, 0);
    /* Or GCC tests the other form for null, and keeps it by a slower shift. */
    if (l->c->tier == 4 && l->uses[load->id].is_compared_with_null && l->uses[load->id].count > 1)
        wide = lir_op(l, LIR_OPAQUE, LIR_I64, wide, 0);
    return lir_op(l, LIR_MOVE, LIR_PTR, lir_op(l, LIR_SHL, LIR_I64, wide, lir_int(l, REF_SHIFT)), 0);
}

static bool is_at_hand_compressed(const Lowering *l, const Node *value)
{
    Compressed compressed = l->compressed[value->id];
    bool is_near = value->block == l->block && l->insns.count - compressed.insn < NEAR_INSNS;
    return value->op == IR_CONSTANT || (compressed.var && (is_near || uses_only_user(&l->uses[value->id])));
}

LirVar lower_compressed(Lowering *l, Node *value)
{
    if (value->op == IR_CONSTANT)
        return node_object(value) ? lir_compressed_object(l, node_object(value)) : lir_int(l, 0);
    if (is_at_hand_compressed(l, value))
        return l->compressed[value->id].var;
    LirVar bits = lir_op(l, LIR_MOVE, LIR_I64, lir_value(l, value), 0);
    return lir_op(l, LIR_MOVE, LIR_I32, lir_op(l, LIR_USHR, LIR_I64, bits, lir_int(l, REF_SHIFT)), 0);
}

/* It saves making a pointer that nothing else needs, or a constant of 64 bits. */
static bool is_better_compressed(const Lowering *l, const Node *value, const Node *other)
{
    return is_at_hand_compressed(l, value) &&
           (value->op == IR_CONSTANT || l->uses[value->id].count == 1 || node_object(other));
}

/* The array of an index check is at hand for the access. A length that is loaded again needs no register until then. */
static LirVar lower_bound(Lowering *l, Node *bound)
{
    const Node *length = bound->op == IR_CONVERT && bound->type == TYPE_I64 ? bound->inputs[0] : bound;
    if (length->op != IR_LENGTH)
        return lir_value(l, bound);
    return lir_load(l, lir_type(bound->type), header_field(lir_value(l, length->inputs[0]), offsetof(Array, length)),
                    KIND_INT, ORDER_PLAIN);
}

LirInsn lower_comparison(Lowering *l, LirOp op, const Node *compare)
{
    Node *a = compare->inputs[0], *b = compare->inputs[1];
    bool is_compressed = a->type == TYPE_REF && is_better_compressed(l, a, b) && is_better_compressed(l, b, a);
    LirInsn insn = {.op = op, .condition = compare->condition};
    insn.a = is_compressed ? lower_compressed(l, a) : lir_value(l, a);
    insn.b = is_compressed                           ? lower_compressed(l, b)
             : compare->condition == CONDITION_BELOW ? lower_bound(l, b)
                                                     : lir_value(l, b);
    return insn;
}
