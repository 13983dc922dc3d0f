/* The bodies of the adapters that make an indirect call. Each is compiled twice, like a handler: a warm method gets a
 * copy of its own, in which that call always has the same target. */
#ifndef KILN_HANDLERS_ADAPTERS_H
#define KILN_HANDLERS_ADAPTERS_H
#include "vm/interp/handlers/handler.h"
#include "vm/interp/routine.h"

INLINE void set_anchor(const Insn *ip, Value *fp)
{
    self->stack.anchor.fp = fp;
    self->stack.anchor.ip = ip;
}

INLINE uint64_t call_out_vm_native(const Insn *ip, Value *fp)
{
    set_anchor(ip, fp);
    Value result = low_runtime.vm_natives[ip->x](self, fp);
    fp = self->stack.anchor.fp; /* a yield may have moved the stack */
    return UNLIKELY(self->exception) ? op_slow_unwind(self->stack.anchor.ip, fp) : RETURN(result);
}

/* The instruction after this one has the slot entry for arguments that the routine refuses. */
INLINE uint64_t call_out_routine(const Insn *ip, Value *fp)
{
    set_anchor(ip, fp); /* for the profiler */
    Value result = {routine_functions[ip->x](fp[0].bits, fp[1].bits, fp[2].bits, fp[3].bits, fp[4].bits, fp[5].bits)};
    return UNLIKELY(result.bits == REFUSED) ? dispatch(FROM_LOW(const Insn, ip[1].x), fp) : RETURN(result);
}

/* Compiled code takes the place of the frame, so the anchor moves to its caller and the header may be overwritten. */
INLINE uint64_t run_in_place_of_frame(Value *fp, RegisterEntry *code, uint64_t a0)
{
    Low return_address = frame_header(fp)->return_address;
    set_anchor(FROM_LOW(const Insn, frame_header(fp)->call), frame_header(fp)->caller_fp);
    uintptr_t offset = (uintptr_t)fp - (uintptr_t)frame_header(fp)->caller_fp;
    __asm__ volatile("" : "+r"(offset)); /* only this may be kept, as a yield may move the stack */
    Value result = {code(frame_method(fp), a0, fp[1].bits, fp[2].bits, fp[3].bits, fp[4].bits)};
    CLEAR_C_PRESERVED_REGISTERS(); /* or the collector would take what compiled code left there for roots */
    if (UNLIKELY(self_poll() & (POLL_RESUME | POLL_EXCEPTION | POLL_MEMORY_FAULT)))
        return op_slow_after_compiled(NULL, NULL);
    if (LIKELY(return_address))
        return op_return_to(return_address, (Value *)((uintptr_t)self->stack.anchor.fp + offset), result);
    Anchor caller = self->stack.anchor;
    caller.fp[caller.ip->a] = result;
    return dispatch(caller.ip + 2, caller.fp);
}

INLINE uint64_t call_out_compiled(const Insn *ip, Value *fp, bool may_overflow)
{
    if (UNLIKELY(fp > self->stack.slot_limit))
        return op_slow_enter(ip, fp);
    Method *method = frame_method(fp);
    if (UNLIKELY(!stack_has_room_for_compiled(&self->stack)))
        return dispatch(method->code->insns, fp);
    for (uint32_t i = REGISTER_ARGUMENTS; may_overflow && i < method->arg_count; i++)
        self->overflow_args[i - REGISTER_ARGUMENTS] = fp[i];
    return run_in_place_of_frame(fp, register_entry_of(method), fp[0].bits);
}

/* Links the next frame to an entry, and returns its fp. */
INLINE Value *open_entry(Entry *entry, const NativeFrame *native_frame)
{
    /* Word by word: a wider copy of the anchor would stall on the stores that have just set it. */
    entry->outer.fp = self->stack.anchor.fp;
    entry->outer.ip = self->stack.anchor.ip;
    entry->outer.native_frame = native_frame;
    entry->slot_top = stack_slot_top(&self->stack);
    self->stack.anchor.native_frame = NULL;
    Value *fp = entry->slot_top + FRAME_HEADER_SLOTS;
    frame_link(fp, (Value *)entry, entry_call);
    return fp;
}

/* The arguments are in place. The anchor's native frame is the caller's to restore. */
INLINE uint64_t run_entry(Entry *entry, Method *method, Value *fp)
{
    frame_header(fp)->method = LOW(method);
    uint64_t result = 0;
    if (UNLIKELY((const char *)entry < self->stack.native_limit)) {
        self->stack.anchor = entry->outer;
        low_runtime.throw_stack_overflow(self);
    } else {
        const Insn *ip = slot_entry_of(method);
        result = call_from_entry(entry, handler_of(ip), ip, fp);
    }
    self->stack.anchor = (Anchor){entry->outer.fp, entry->outer.ip, NULL};
    return result;
}

/* Stores the arguments that a register entry was given. */
INLINE void spill_arguments(const Method *method, Value *slots, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3,
                            uint64_t a4, bool may_overflow)
{
    slots[0].bits = a0;
    slots[1].bits = a1;
    slots[2].bits = a2;
    slots[3].bits = a3;
    slots[4].bits = a4;
    for (uint32_t i = REGISTER_ARGUMENTS; may_overflow && UNLIKELY(i < method->arg_count); i++)
        slots[i] = self->overflow_args[i - REGISTER_ARGUMENTS];
}

INLINE uint64_t call_in(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4,
                        bool may_overflow)
{
    Entry entry;
    Value *fp = open_entry(&entry, __builtin_frame_address(0));
    spill_arguments(method, fp, a0, a1, a2, a3, a4, may_overflow);
    return run_entry(&entry, method, fp);
}

/* For a register entry that runs C code itself, and then moves the anchor back to the entry's outer one. Compiled code
 * leaves enough of both stacks for that. */
INLINE Value *open_native_frame(Entry *entry, Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3,
                                uint64_t a4)
{
    Value *fp = open_entry(entry, __builtin_frame_address(0));
    spill_arguments(method, fp, a0, a1, a2, a3, a4, true);
    frame_header(fp)->method = LOW(method);
    set_anchor(slot_entry_of(method), fp);
    return fp;
}
#endif
