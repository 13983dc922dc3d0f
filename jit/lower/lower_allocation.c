/* Lowers allocation: a bump of the thread's buffer, or else an exit that allocates. Unlike a call, that
 * keeps every register. jit/deopt/exit_handler.c says how the request is passed. */
#include "jit/lower/layout.h"
#include "vm/thread/thread.h"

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
    LirVar klass = lir_low_address(l, LIR_PTR, node->klass);
    LirVar result = lir_local(l, LIR_PTR);
    uint32_t slow = lir_new_label(l), done = lir_new_label(l);
    Address top_field = thread_field(l, offsetof(Thread, buffer.top));
    LirVar top = lir_load(l, LIR_PTR, top_field, KIND_REF, ORDER_PLAIN);
    LirVar new_top = lir_op(l, LIR_ADD, LIR_PTR, top, allocation_size(l, node->klass, length));
    lir_jump_if(l, lir_load(l, LIR_PTR, thread_field(l, offsetof(Thread, buffer.end)), KIND_REF, ORDER_PLAIN),
                CONDITION_BELOW, new_top, slow, HINT_UNLIKELY);
    lir_store(l, top_field, KIND_REF, ORDER_PLAIN, new_top);
    lir_emit(l, (LirInsn){.op = LIR_PREFETCH, .a = new_top, .offset = ZEROING_STEP_BYTES});
    /* With the status, which is zero already: only a wide store takes the class as an immediate. */
    lir_store(l, (Address){.base = top}, KIND_REF, ORDER_PLAIN, klass);
    if (length)
        lir_store(l, header_field(top, offsetof(Array, length)), KIND_INT, ORDER_PLAIN, lir_value(l, length));
    lir_emit(l, (LirInsn){.op = LIR_FENCE}); /* the header, before any store that publishes the object */
    lir_move(l, result, top);
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = done});

    lir_label(l, slow);
    Address exchange = thread_field(l, offsetof(Thread, allocated));
    lir_store(l, exchange, KIND_REF, ORDER_PLAIN, klass);
    if (length)
        lir_store(l, thread_field(l, offsetof(Thread, overflow_args)), KIND_INT, ORDER_PLAIN, lir_value(l, length));
    lower_exit(l, LIR_EXIT_RESUMABLE, EXIT_ALLOCATE, node->state, 0);
    lir_move(l, result, lir_load(l, LIR_PTR, exchange, KIND_REF, ORDER_PLAIN));
    lir_label(l, done);
    return result;
}
