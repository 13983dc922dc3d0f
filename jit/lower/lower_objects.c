/* Lowers what depends on the layout of objects and classes, and on the collector: accesses, barriers and allocation. */
#include "jit/lower/lowering.h"
#include "vm/thread/thread.h"

static LirVar decode(Lowering *l, LirVar ref)
{
    LirVar wide = lir_op(l, LIR_MOVE, LIR_I64, ref, 0);
    return lir_op(l, LIR_MOVE, LIR_PTR, lir_op(l, LIR_SHL, LIR_I64, wide, lir_int(l, REF_SHIFT)), 0);
}

static LirVar shifted_address(Lowering *l, LirVar pointer, int32_t shift)
{
    return lir_op(l, LIR_USHR, LIR_I64, lir_op(l, LIR_MOVE, LIR_I64, pointer, 0), lir_int(l, shift));
}

/* The value as the heap holds it. */
static LirVar stored_form(Lowering *l, Node *value, Kind kind)
{
    if (kind == KIND_REF)
        return node_is_constant(value, 0)
                   ? lir_int(l, 0)
                   : lir_op(l, LIR_MOVE, LIR_I32, shifted_address(l, lir_value(l, value), REF_SHIFT), 0);
    return kind == KIND_BOOLEAN ? lir_op(l, LIR_AND, LIR_I32, lir_value(l, value), lir_int(l, 1)) : lir_value(l, value);
}

static void mark_card(Lowering *l, Address field)
{
    LirVar offset = lir_long(l, field.offset);
    if (field.index)
        offset =
            lir_op(l, LIR_ADD, LIR_I64, lir_op(l, LIR_MUL, LIR_I64, field.index, lir_long(l, field.scale)), offset);
    LirVar card = shifted_address(l, lir_op(l, LIR_ADD, LIR_PTR, field.base, offset), CARD_SHIFT);
    Address address = {lir_variable(l, LIR_PTR, VARIABLE_CONSTANT, CARD_TABLE_BASE), card, 1, 0, ALIAS_CARDS};
    lir_store(l, address, KIND_BYTE, ORDER_PLAIN, lir_int(l, CARD_DIRTY));
}

static Address address_of(Lowering *l, const Node *node)
{
    LirVar base = lir_value(l, node->inputs[0]);
    if (node->op == IR_LOAD_FIELD || node->op == IR_STORE_FIELD) {
        uint32_t offset = node->field->offset;
        return (Address){.base = base,
                         .offset = (int32_t)offset,
                         .alias = offset <= UINT16_MAX - ALIAS_FIELDS ? ALIAS_FIELDS + offset : ALIAS_ANY};
    }
    LirVar index = lir_value(l, node->inputs[1]);
    if (node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT) {
        uint8_t size_bytes = kind_info[node->kind].size_bytes;
        return (Address){base, lir_op(l, LIR_MOVE, LIR_I64, index, 0), size_bytes,
                         (int32_t)array_data_offset(size_bytes), ALIAS_ELEMENTS + node->kind};
    }
    /* Unsafe's base may be null, which C does not let one add to. */
    LirVar sum = lir_op(l, LIR_ADD, LIR_I64, lir_op(l, LIR_MOVE, LIR_I64, base, 0), index);
    return (Address){.base = lir_op(l, LIR_MOVE, LIR_PTR, sum, 0), .alias = ALIAS_ANY};
}

LirVar lower_memory(Lowering *l, Node *node)
{
    Kind kind = op_info[node->op].attributes & HAS_FIELD ? node->field->kind : node->kind;
    Kind heap_kind = kind == KIND_REF ? KIND_INT : kind;
    Address address = address_of(l, node);
    Node *stored = node_has(node, OP_WRITES) ? node->inputs[node->input_count - 1] : NULL;
    LirInsn access = lir_access(stored ? LIR_STORE : LIR_LOAD, address, heap_kind, node->order);
    /* Under a race, a value that is checked and then used must not be loaded again in between. */
    if (!stored && node->order == ORDER_PLAIN && kind != KIND_FLOAT && kind != KIND_DOUBLE)
        access.order = ORDER_ONCE;
    if (stored)
        access.c = stored_form(l, stored, kind);
    if (node->op == IR_FETCH_ADD || node->op == IR_EXCHANGE)
        access.op = node->op == IR_FETCH_ADD ? LIR_FETCH_ADD : LIR_EXCHANGE;
    if (node->op == IR_COMPARE_EXCHANGE) {
        access = lir_with_list(l, access, (LirVar[]){access.c}, 1);
        access.op = LIR_COMPARE_EXCHANGE;
        access.c = stored_form(l, node->inputs[2], kind);
    }
    LirVar loaded = lir_compute(l, node->type == TYPE_REF ? LIR_I32 : lir_type(node->type), access);
    if (stored && kind == KIND_REF && !node_is_constant(stored, 0))
        mark_card(l, address);
    return node->type == TYPE_REF ? decode(l, loaded) : loaded;
}

static Address class_field(Lowering *l, LirVar klass, size_t offset)
{
    return (Address){
        .base = lir_op(l, LIR_MOVE, LIR_PTR, klass, 0), .offset = (int32_t)offset, .alias = ALIAS_METADATA};
}

static Address header_field(LirVar object, size_t offset)
{
    return (Address){.base = object, .offset = (int32_t)offset, .alias = ALIAS_HEADER};
}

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

/* The first probe, as in class_cache_probe. Both structs are read whole, as other threads replace them. */
static LirVar probe_class_cache(Lowering *l, LirVar sub, LirVar super)
{
    LirVar cache = lir_load(l, LIR_I64, class_field(l, sub, offsetof(Class, cache)), KIND_LONG, ORDER_ACQUIRE);
    LirVar offset = lir_op(l, LIR_AND, LIR_I32, upper_half(l, cache), super);
    LirVar place = lir_op(l, LIR_ADD, LIR_I32, lir_op(l, LIR_MOVE, LIR_I32, cache, 0), offset);
    LirVar entry = lir_load(l, LIR_I64, class_field(l, place, 0), KIND_LONG, ORDER_ONCE);
    LirVar result = lir_local(l, LIR_I32);
    uint32_t done = lir_new_label(l);
    lir_move(l, result, upper_half(l, entry));
    lir_jump_if(l, lir_op(l, LIR_MOVE, LIR_I32, entry, 0), CONDITION_EQ, super, done, HINT_LIKELY);
    lir_move(l, result, lir_call_leaf(l, LIR_I32, HELPER_IS_SUBTYPE, (LirVar[]){sub, super}, 2));
    lir_label(l, done);
    return result;
}

static LirVar lower_is_subtype(Lowering *l, LirVar sub, Node *super_node)
{
    LirVar super = lir_value(l, super_node);
    const Class *constant = super_node->op == IR_CLASS ? super_node->klass : NULL;
    if (constant && constant->display_index == NOT_IN_DISPLAY)
        return probe_class_cache(l, sub, super);
    Address display =
        class_field(l, sub, offsetof(Class, display) + (constant ? constant->display_index * sizeof(Low) : 0));
    if (!constant) { /* NOT_IN_DISPLAY picks an entry too, which cannot match */
        LirVar index =
            lir_load(l, LIR_I64, class_field(l, super, offsetof(Class, display_index)), KIND_BOOLEAN, ORDER_PLAIN);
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
        return lir_load(l, LIR_I32, class_field(l, input, offsetof(Class, component)), KIND_INT, ORDER_PLAIN);
    case IR_MIRROR: return lir_load(l, LIR_PTR, class_field(l, input, offsetof(Class, mirror)), KIND_REF, ORDER_PLAIN);
    case IR_IS_SUBTYPE: return lower_is_subtype(l, input, node->inputs[1]);
    default:
        status = lir_load(l, LIR_I32, header_field(input, offsetof(Object, status)), KIND_INT, ORDER_ONCE);
        return or_else_leaf(l, lir_op(l, LIR_USHR, LIR_I32, status, lir_int(l, STATUS_HASH_SHIFT)),
                            HELPER_IDENTITY_HASH, &input, 1);
    }
}

static LirVar allocation_size(Lowering *l, const Class *c, Node *length)
{
    if (!length || length->op == IR_CONSTANT)
        return lir_long(l,
                        length ? (int64_t)array_size_bytes(c, (int32_t)length->number & INT32_MAX) : c->instance_bytes);
    LirVar elements = lir_op(l, LIR_SHL, LIR_I64, lir_op(l, LIR_MOVE, LIR_I64, lir_value(l, length), 0),
                             lir_int(l, c->element_shift));
    return lir_op(l, LIR_AND, LIR_I64,
                  lir_op(l, LIR_ADD, LIR_I64, elements, lir_long(l, array_data_offset(1U << c->element_shift) + 7)),
                  lir_long(l, -8));
}

LirVar lower_allocation(Lowering *l, Node *node)
{
    Node *length = node->op == IR_NEW_ARRAY ? node->inputs[0] : NULL;
    LirVar args[] = {lir_low_address(l, LIR_I32, node->klass), length ? lir_value(l, length) : 0};
    LirVar result = lir_local(l, LIR_PTR);
    uint32_t slow = lir_new_label(l), done = lir_new_label(l);
    Address top_field = thread_field(l, offsetof(Thread, buffer.top));
    LirVar top = lir_load(l, LIR_PTR, top_field, KIND_REF, ORDER_PLAIN);
    LirVar new_top = lir_op(l, LIR_ADD, LIR_PTR, top, allocation_size(l, node->klass, length));
    lir_jump_if(l, lir_load(l, LIR_PTR, thread_field(l, offsetof(Thread, buffer.end)), KIND_REF, ORDER_PLAIN),
                CONDITION_BELOW, new_top, slow, HINT_UNLIKELY);
    lir_store(l, top_field, KIND_REF, ORDER_PLAIN, new_top);
    lir_store(l, header_field(top, offsetof(Object, klass)), KIND_INT, ORDER_PLAIN, args[0]);
    if (length)
        lir_store(l, header_field(top, offsetof(Array, length)), KIND_INT, ORDER_PLAIN, args[1]);
    lir_emit(l, (LirInsn){.op = LIR_FENCE}); /* the header, before any store that publishes the object */
    lir_move(l, result, top);
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = done});

    lir_label(l, slow);
    lir_move(l, result, lir_call_runtime(l, LIR_PTR, length ? HELPER_NEW_ARRAY : HELPER_NEW, args, length ? 2 : 1));
    lower_exit(l, LIR_POLL, EXIT_POLL, node->state, result);
    lir_label(l, done);
    return result;
}
