/* Lowers locking. With no contention it takes one atomic update, or none (vm/thread/lock_token.h). Unlocking is a
 * plain store (vm/thread/monitor.c). */
#include "jit/lower/locks.h"
#include "vm/thread/thread.h"

enum { ENTRY_BYTES = sizeof(uintptr_t) };

typedef struct {
    LirVar object;
    uint32_t slow, done;
    bool is_nested; /* within a lock that this code has taken of the same object */
} Locking;

static Address status_byte(LirVar object, uint32_t shift)
{
    return (Address){.base = object, .offset = (int32_t)(offsetof(Object, status) + shift / 8)};
}

static LirVar load_status_byte(Lowering *l, LirVar object, uint32_t shift)
{
    return lir_load(l, LIR_I32, status_byte(object, shift), KIND_BOOLEAN, ORDER_OPAQUE);
}

/* Entries and the addresses of the lock stack are I64s. */
static LirVar load_top(Lowering *l)
{
    return lir_load(l, LIR_I64, thread_field(l, offsetof(Thread, stack.locks_top)), KIND_LONG, ORDER_PLAIN);
}

static void move_top(Lowering *l, LirVar top, int64_t entries)
{
    lir_store(l, thread_field(l, offsetof(Thread, stack.locks_top)), KIND_LONG, ORDER_PLAIN,
              lir_op(l, LIR_ADD, LIR_I64, top, lir_long(l, entries * ENTRY_BYTES)));
}

static Address stack_entry(Lowering *l, LirVar top, int32_t index)
{
    return (Address){.base = lir_op(l, LIR_MOVE, LIR_PTR, top, 0), .offset = index * ENTRY_BYTES};
}

static LirVar newest_entry(Lowering *l, LirVar top)
{
    return lir_load(l, LIR_I64, stack_entry(l, top, -1), KIND_LONG, ORDER_PLAIN);
}

static LirVar as_entry(Lowering *l, LirVar object)
{
    return lir_op(l, LIR_MOVE, LIR_I64, object, 0);
}

static LirVar as_nested(Lowering *l, LirVar entry)
{
    return lir_op(l, LIR_OR, LIR_I64, entry, lir_long(l, LOCK_ENTRY_NESTED));
}

static void finish(Lowering *l, const Locking *locking)
{
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = locking->done});
}

static void set_locked_bit(Lowering *l, const Locking *locking, LirVar byte, uint32_t is_held)
{
    uint32_t is_shared = lir_new_label(l);
    Address address = status_byte(locking->object, STATUS_LOCK_BYTE_SHIFT);
    Address credit_field = thread_field(l, offsetof(Thread, lock_credit));
    LirVar locked = lir_op(l, LIR_OR, LIR_I32, byte, lir_int(l, STATUS_LOCKED_IN_BYTE));
    LirVar credit = lir_load(l, LIR_I32, credit_field, KIND_INT, ORDER_OPAQUE);
    lir_jump_if(l, credit, CONDITION_GE, lir_int(l, 0), is_shared, HINT_NONE);
    lir_store(l, address, KIND_BOOLEAN, ORDER_OPAQUE, locked);
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = is_held});

    lir_label(l, is_shared);
    lir_jump_if(l, credit, CONDITION_EQ, lir_int(l, 0), locking->slow, HINT_UNLIKELY);
    lir_store(l, credit_field, KIND_INT, ORDER_OPAQUE, lir_op(l, LIR_SUB, LIR_I32, credit, lir_int(l, 1)));
    LirInsn swap =
        lir_with_list(l, lir_access(LIR_COMPARE_EXCHANGE, address, KIND_BOOLEAN, ORDER_SEQUENTIAL), &locked, 1);
    swap.c = byte;
    lir_jump_if(l, lir_compute(l, LIR_I32, swap), CONDITION_EQ, byte, is_held, HINT_LIKELY);
    lir_emit(l, (LirInsn){.op = LIR_GOTO, .target = locking->slow});
}

/* Goes on if it has set the locked bit, or if this thread's newest lock is the same. `byte` is as it was before. */
static void acquire(Lowering *l, const Locking *locking, LirVar byte)
{
    uint32_t is_locked = lir_new_label(l), is_held = lir_new_label(l);
    lir_move(l, byte,
             lir_load(l, LIR_I32, status_byte(locking->object, STATUS_LOCK_BYTE_SHIFT), KIND_BOOLEAN, ORDER_ACQUIRE));
    lir_jump_if(l, byte, CONDITION_GE, lir_int(l, STATUS_LOCKED_IN_BYTE), is_locked, HINT_UNLIKELY);
    set_locked_bit(l, locking, byte, is_held);

    lir_label(l, is_locked);
    lir_jump_if(l, as_nested(l, newest_entry(l, load_top(l))), CONDITION_NE, as_nested(l, as_entry(l, locking->object)),
                locking->slow, HINT_UNLIKELY);
    lir_label(l, is_held);
}

static void release(Lowering *l, const Locking *locking, LirVar unlocked_byte)
{
    lir_store(l, status_byte(locking->object, STATUS_LOCK_BYTE_SHIFT), KIND_BOOLEAN, ORDER_RELEASE, unlocked_byte);
    LirVar parked = lir_op(l, LIR_AND, LIR_I32, load_status_byte(l, locking->object, 0), lir_int(l, STATUS_PARKED));
    lir_jump_if(l, parked, CONDITION_EQ, lir_int(l, 0), locking->done, HINT_LIKELY);
    lir_call_leaf(l, LIR_VOID, HELPER_WAKE_HEIRS, &locking->object, 1);
    finish(l, locking);
}

/* What the entry of a lock that this takes has in its low bit. */
static LirVar acquire_for_entry(Lowering *l, const Locking *locking)
{
    if (locking->is_nested)
        return lir_long(l, LOCK_ENTRY_NESTED);
    LirVar byte = lir_local(l, LIR_I32);
    acquire(l, locking, byte);
    return as_entry(l, lir_op(l, LIR_USHR, LIR_I32, byte, lir_int(l, __builtin_ctz(STATUS_LOCKED_IN_BYTE))));
}

static void enter_and_push(Lowering *l, const Locking *locking)
{
    LirVar top = load_top(l);
    LirVar end = lir_load(l, LIR_I64, thread_field(l, offsetof(Thread, stack.locks_end)), KIND_LONG, ORDER_PLAIN);
    lir_jump_if(l, top, CONDITION_EQ, end, locking->slow, HINT_UNLIKELY);
    LirVar low_bit = acquire_for_entry(l, locking);
    lir_store(l, stack_entry(l, top, 0), KIND_LONG, ORDER_PLAIN,
              lir_op(l, LIR_OR, LIR_I64, as_entry(l, locking->object), low_bit));
    move_top(l, top, 1);
    finish(l, locking);
}

static void pop_and_exit(Lowering *l, const Locking *locking)
{
    LirVar top = load_top(l), newest = newest_entry(l, top), entry = as_entry(l, locking->object);
    if (!locking->is_nested) {
        uint32_t is_other = lir_new_label(l);
        lir_jump_if(l, newest, CONDITION_NE, entry, is_other, HINT_UNLIKELY);
        move_top(l, top, -1);
        LirVar byte = load_status_byte(l, locking->object, STATUS_LOCK_BYTE_SHIFT);
        release(l, locking, lir_op(l, LIR_AND, LIR_I32, byte, lir_int(l, STATUS_LOCKED_IN_BYTE - 1)));
        lir_label(l, is_other);
    }
    lir_jump_if(l, newest, CONDITION_NE, as_nested(l, entry), locking->slow, HINT_UNLIKELY);
    move_top(l, top, -1);
    finish(l, locking);
}

void push_deferred_locks(Lowering *l, const HeldLock *innermost)
{
    if (!lock_is_deferred(innermost))
        return;
    push_deferred_locks(l, innermost->outer);
    lir_call_leaf(l, LIR_VOID, HELPER_PUSH_LOCK, (LirVar[]){lir_value(l, innermost->enter->inputs[0]), innermost->byte},
                  2);
}

/* A wait lets go of the lock, and a hash may then change the byte. */
void pull_deferred_locks(Lowering *l, const HeldLock *innermost)
{
    for (const HeldLock *lock = innermost; lock_is_deferred(lock); lock = lock->outer) {
        LirVar byte = lir_call_leaf(l, LIR_I32, HELPER_PULL_LOCK, (LirVar[]){lir_value(l, lock->enter->inputs[0])}, 1);
        if (!lock->is_nested)
            lir_move(l, lock->byte, byte);
    }
}

static void lower_slow_path(Lowering *l, Node *node, const Locking *locking)
{
    lir_label(l, locking->slow);
    push_deferred_locks(l, l->held);
    lir_call_runtime(l, LIR_VOID, node->op == IR_MONITOR_ENTER ? HELPER_MONITOR_ENTER : HELPER_MONITOR_EXIT,
                     &locking->object, 1);
    lower_exit(l, LIR_POLL, EXIT_CALL, node->state, 0);
    pull_deferred_locks(l, l->locks[node->id]);
}

void lower_locking(Lowering *l, Node *node)
{
    bool is_enter = node->op == IR_MONITOR_ENTER;
    const HeldLock *lock = is_enter ? l->locks[node->id] : l->held;
    if (lock_is_deferred(lock) && lock->is_nested)
        return;
    Locking locking = {lir_value(l, node->inputs[0]), lir_new_label(l), lir_new_label(l), lock && lock->is_nested};
    if (!lock_is_deferred(lock)) {
        if (is_worth_inline_code(l, node->block))
            (is_enter ? enter_and_push : pop_and_exit)(l, &locking);
        lower_slow_path(l, node, &locking);
    } else if (is_enter) {
        acquire(l, &locking, lock->byte);
        finish(l, &locking);
        lower_slow_path(l, node, &locking);
    } else {
        lir_jump_if(l, lock->byte, CONDITION_GE, lir_int(l, STATUS_LOCKED_IN_BYTE), locking.done, HINT_UNLIKELY);
        release(l, &locking, lock->byte);
    }
    lir_label(l, locking.done);
}
