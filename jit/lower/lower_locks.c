/* Lowers uncontended locking: one atomic update to lock, and a plain store to unlock (vm/thread/monitor.c). */
#include "jit/lower/layout.h"
#include "vm/thread/thread.h"

enum { ENTRY_BYTES = sizeof(uintptr_t), LOCKED_IN_BYTE = STATUS_LOCKED >> STATUS_LOCK_BYTE_SHIFT };

typedef struct {
    LirVar object;
    LirVar entry, top; /* I64s: the object's address, and the top of the lock stack */
    uint32_t slow, done;
} Locking;

static Address status_byte(const Locking *locking, uint32_t shift)
{
    return (Address){.base = locking->object, .offset = (int32_t)(offsetof(Object, status) + shift / 8)};
}

static LirVar load_status_byte(Lowering *l, const Locking *locking, uint32_t shift)
{
    return lir_load(l, LIR_I32, status_byte(locking, shift), KIND_BOOLEAN, ORDER_OPAQUE);
}

static Address stack_entry(Lowering *l, const Locking *locking, int32_t index)
{
    return (Address){.base = lir_op(l, LIR_MOVE, LIR_PTR, locking->top, 0), .offset = index * ENTRY_BYTES};
}

static void move_top(Lowering *l, const Locking *locking, int32_t entries)
{
    lir_store(l, thread_field(l, offsetof(Thread, stack.locks_top)), KIND_LONG, ORDER_PLAIN,
              lir_op(l, LIR_ADD, LIR_I64, locking->top, lir_long(l, (int64_t)entries * ENTRY_BYTES)));
}

static LirVar as_nested(Lowering *l, LirVar entry)
{
    return lir_op(l, LIR_OR, LIR_I64, entry, lir_long(l, LOCK_ENTRY_NESTED));
}

static void finish(Lowering *l, const Locking *locking)
{
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = locking->done});
}

static void push_and_finish(Lowering *l, const Locking *locking, LirVar entry)
{
    lir_store(l, stack_entry(l, locking, 0), KIND_LONG, ORDER_PLAIN, entry);
    move_top(l, locking, 1);
    finish(l, locking);
}

static void lower_enter(Lowering *l, const Locking *locking)
{
    uint32_t is_locked = lir_new_label(l);
    LirVar end = lir_load(l, LIR_I64, thread_field(l, offsetof(Thread, stack.locks_end)), KIND_LONG, ORDER_PLAIN);
    lir_jump_if(l, locking->top, CONDITION_EQ, end, locking->slow, HINT_UNLIKELY);
    LirVar old = load_status_byte(l, locking, STATUS_LOCK_BYTE_SHIFT);
    lir_jump_if(l, old, CONDITION_GE, lir_int(l, LOCKED_IN_BYTE), is_locked, HINT_UNLIKELY);
    LirInsn swap =
        lir_access(LIR_COMPARE_EXCHANGE, status_byte(locking, STATUS_LOCK_BYTE_SHIFT), KIND_BOOLEAN, ORDER_SEQUENTIAL);
    swap.c = old;
    swap = lir_with_list(l, swap, (LirVar[]){lir_op(l, LIR_OR, LIR_I32, old, lir_int(l, LOCKED_IN_BYTE))}, 1);
    lir_jump_if(l, lir_compute(l, LIR_I32, swap), CONDITION_NE, old, locking->slow, HINT_UNLIKELY);
    push_and_finish(l, locking, locking->entry);

    lir_label(l, is_locked);
    LirVar nested = as_nested(l, locking->entry);
    LirVar newest = lir_load(l, LIR_I64, stack_entry(l, locking, -1), KIND_LONG, ORDER_PLAIN);
    lir_jump_if(l, as_nested(l, newest), CONDITION_NE, nested, locking->slow, HINT_UNLIKELY);
    push_and_finish(l, locking, nested);
}

static void lower_leave(Lowering *l, const Locking *locking)
{
    uint32_t is_other = lir_new_label(l);
    LirVar newest = lir_load(l, LIR_I64, stack_entry(l, locking, -1), KIND_LONG, ORDER_PLAIN);
    lir_jump_if(l, newest, CONDITION_NE, locking->entry, is_other, HINT_UNLIKELY);
    move_top(l, locking, -1);
    LirVar unlocked = lir_op(l, LIR_AND, LIR_I32, load_status_byte(l, locking, STATUS_LOCK_BYTE_SHIFT),
                             lir_int(l, LOCKED_IN_BYTE - 1));
    lir_store(l, status_byte(locking, STATUS_LOCK_BYTE_SHIFT), KIND_BOOLEAN, ORDER_RELEASE, unlocked);
    LirVar parked = lir_op(l, LIR_AND, LIR_I32, load_status_byte(l, locking, 0), lir_int(l, STATUS_PARKED));
    lir_jump_if(l, parked, CONDITION_EQ, lir_int(l, 0), locking->done, HINT_LIKELY);
    lir_call_leaf(l, LIR_VOID, HELPER_WAKE_HEIRS, &locking->object, 1);
    finish(l, locking);

    lir_label(l, is_other);
    lir_jump_if(l, newest, CONDITION_NE, as_nested(l, locking->entry), locking->slow, HINT_UNLIKELY);
    move_top(l, locking, -1);
    finish(l, locking);
}

void lower_quick_locking(Lowering *l, const Node *node, uint32_t done)
{
    Locking locking = {.object = lir_value(l, node->inputs[0]), .slow = lir_new_label(l), .done = done};
    locking.entry = lir_op(l, LIR_MOVE, LIR_I64, locking.object, 0);
    locking.top = lir_load(l, LIR_I64, thread_field(l, offsetof(Thread, stack.locks_top)), KIND_LONG, ORDER_PLAIN);
    (node->op == IR_MONITOR_ENTER ? lower_enter : lower_leave)(l, &locking);
    lir_label(l, locking.slow);
}
