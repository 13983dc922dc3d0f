/* Lowers the questions about headers and classes, subtype checks among them. */
#include "jit/lower/layout.h"
#include "vm/thread/thread.h"

/* The quick answer, unless it is zero: then the leaf's. */
static LirVar or_else_leaf(Lowering *l, LirVar quick, Helper leaf, const LirVar *args, uint32_t count)
{
    LirVar result = lir_local(l, LIR_I32);
    uint32_t done = lir_new_label(l);
    lir_move(l, result, quick);
    lir_jump_if(l, quick, CONDITION_NE, lir_int(l, 0), done, HINT_LIKELY);
    lir_move(l, result, lir_call_leaf(l, LIR_I32, leaf, args, count));
    lir_label(l, done);
    return result;
}

static LirVar upper_half(Lowering *l, LirVar word)
{
    return lir_op(l, LIR_MOVE, LIR_I32, lir_op(l, LIR_USHR, LIR_I64, word, lir_int(l, 32)), 0);
}

/* Other threads replace the table, but only by a larger one, so an older mask can do no worse than miss. The entry is
 * read whole, and after the table's address since it needs that. */
void lower_cache_probe(Lowering *l, LirVar klass, LirVar key, LirVar result, uint32_t found)
{
    Address mask = metadata_field(l, klass, offsetof(Class, cache.byte_mask));
    LirVar offset = lir_op(l, LIR_AND, LIR_I64, lir_load(l, LIR_I64, mask, KIND_INT, ORDER_ACQUIRE), key);
    Address entries = metadata_field(l, klass, offsetof(Class, cache.entries));
    Address place = metadata_field(l, lir_load(l, LIR_I32, entries, KIND_INT, ORDER_ONCE), 0);
    place.index = offset;
    LirVar entry = lir_load(l, LIR_I64, place, KIND_LONG, ORDER_ONCE);
    lir_move(l, result, upper_half(l, entry));
    lir_jump_if(l, lir_op(l, LIR_MOVE, LIR_I32, entry, 0), CONDITION_EQ, key, found, HINT_LIKELY);
}

static LirVar lower_cached_subtype(Lowering *l, LirVar sub, LirVar super)
{
    LirVar result = lir_local(l, LIR_I32);
    uint32_t done = lir_new_label(l);
    lower_cache_probe(l, sub, super, result, done);
    lir_move(l, result, lir_call_leaf(l, LIR_I32, HELPER_IS_SUBTYPE, (LirVar[]){sub, super}, 2));
    lir_label(l, done);
    return result;
}

static LirVar lower_is_subtype(Lowering *l, LirVar sub, Node *super_node)
{
    LirVar super = lir_value(l, super_node);
    const Class *constant = super_node->op == IR_CLASS ? super_node->klass : NULL;
    if (constant && constant->display_index == NOT_IN_DISPLAY)
        return lower_cached_subtype(l, sub, super);
    Address display =
        metadata_field(l, sub, offsetof(Class, display) + (constant ? constant->display_index * sizeof(Low) : 0));
    if (!constant) { /* NOT_IN_DISPLAY picks an entry too, which cannot match */
        LirVar index =
            lir_load(l, LIR_I64, metadata_field(l, super, offsetof(Class, display_index)), KIND_BOOLEAN, ORDER_PLAIN);
        display.index = lir_op(l, LIR_AND, LIR_I64, index, lir_long(l, DISPLAY_SIZE - 1));
        display.scale = sizeof(Low);
    }
    LirVar found = lir_load(l, LIR_I32, display, KIND_INT, ORDER_PLAIN);
    LirVar matches =
        lir_compute(l, LIR_I32, (LirInsn){.op = LIR_COMPARE, .condition = CONDITION_EQ, .a = found, .b = super});
    return constant ? matches : or_else_leaf(l, matches, HELPER_IS_SUBTYPE, (LirVar[]){sub, super}, 2);
}

LirVar lower_class_query(Lowering *l, Node *node)
{
    LirVar input = lir_value(l, node->inputs[0]), status;
    switch (node->op) {
    case IR_CLASS_OF: return lir_load(l, LIR_I32, header_field(input, offsetof(Object, klass)), KIND_INT, ORDER_PLAIN);
    case IR_LENGTH: return lir_load(l, LIR_I32, header_field(input, offsetof(Array, length)), KIND_INT, ORDER_PLAIN);
    case IR_COMPONENT:
        return lir_load(l, LIR_I32, metadata_field(l, input, offsetof(Class, component)), KIND_INT, ORDER_PLAIN);
    case IR_MIRROR:
        return lir_load(l, LIR_PTR, metadata_field(l, input, offsetof(Class, mirror)), KIND_REF, ORDER_PLAIN);
    case IR_IS_SUBTYPE: return lower_is_subtype(l, input, node->inputs[1]);
    default:
        status = lir_load(l, LIR_I32, header_field(input, offsetof(Object, status)), KIND_INT, ORDER_ONCE);
        status = lir_op(l, LIR_USHR, LIR_I32, status, lir_int(l, STATUS_HASH_SHIFT));
        return or_else_leaf(l, lir_op(l, LIR_AND, LIR_I32, status, lir_int(l, STATUS_HASH_MASK)), HELPER_IDENTITY_HASH,
                            &input, 1);
    }
}
