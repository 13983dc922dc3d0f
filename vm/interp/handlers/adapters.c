/* The ways into and out of the interpreter: from and to C, and from and to compiled code. */
#include "vm/interp/handlers/handler.h"
#include "vm/interp/routine.h"

LowRuntime low_runtime;
Insn entry_call[3];
RoutineFunction *routine_functions[MAX_ROUTINES];

/* The linker makes these two for the section. */
extern const HandlerEntry handlers_start[] __asm__("__start_handlers"), handlers_end[] __asm__("__stop_handlers");

const HandlerEntry *low_handlers(size_t *count)
{
    *count = (size_t)(handlers_end - handlers_start);
    return handlers_start;
}

INLINE void set_anchor(const Insn *ip, Value *fp)
{
    self->stack.anchor.fp = fp;
    self->stack.anchor.ip = ip;
}

#define SLOW_HANDLER(name, slow_path)                              \
    uint64_t name(const Insn *ip, Value *fp)                       \
    {                                                              \
        set_anchor(ip, fp);                                        \
        Handler *next = low_runtime.slow_path(self);               \
        return next(self->stack.anchor.ip, self->stack.anchor.fp); \
    }
SLOW_HANDLER(op_slow_path, execute)
SLOW_HANDLER(op_slow_resolve, resolve)
SLOW_HANDLER(op_slow_unwind, unwind)
SLOW_HANDLER(op_slow_enter, enter)

uint64_t op_call_out_vm_native(const Insn *ip, Value *fp)
{
    set_anchor(ip, fp);
    Value result = low_runtime.vm_natives[X](self, fp);
    return UNLIKELY(self->exception) ? op_slow_unwind(ip, fp) : return_value(fp, result);
}

/* The instruction after this one has the slot entry for arguments that the routine refuses. */
uint64_t op_call_out_routine(const Insn *ip, Value *fp)
{
    Value result = {routine_functions[X](fp[0].bits, fp[1].bits, fp[2].bits, fp[3].bits, fp[4].bits, fp[5].bits)};
    return UNLIKELY(result.bits == REFUSED) ? dispatch(FROM_LOW(const Insn, ip[1].x), fp) : return_value(fp, result);
}

/* Compiled code takes the place of the frame, so the anchor moves to its caller. */
INLINE void pop_frame(const Value *fp)
{
    set_anchor(FROM_LOW(const Insn, frame_header(fp)->call), frame_header(fp)->caller_fp);
}

INLINE uint64_t go_on_at(Anchor place)
{
    return UNLIKELY(self->exception) ? op_slow_unwind(place.ip, place.fp) : dispatch(place.ip, place.fp);
}

INLINE uint64_t return_from_compiled(uint64_t result)
{
    CLEAR_C_PRESERVED_REGISTERS(); /* or the collector would take what compiled code left there for roots */
    Anchor caller = self->stack.anchor;
    if (UNLIKELY(self_poll() & (POLL_RESUME | POLL_EXCEPTION))) {
        bool was_deoptimized = atomic_fetch_and(&self->poll, ~POLL_RESUME) & POLL_RESUME;
        return go_on_at(was_deoptimized ? self->resume : caller);
    }
    caller.fp[caller.ip->a].bits = result;
    return dispatch(caller.ip + 2, caller.fp);
}

uint64_t op_call_out_compiled(const Insn *ip, Value *fp)
{
    if (UNLIKELY(fp > self->stack.slot_limit))
        return op_slow_enter(ip, fp);
    Method *method = frame_method(fp);
    if (UNLIKELY(!stack_has_room_for_compiled(&self->stack)))
        return dispatch(method->code->insns, fp);
    for (uint32_t i = REGISTER_ARGUMENTS; i < method->arg_count; i++)
        self->overflow_args[i - REGISTER_ARGUMENTS] = fp[i];
    pop_frame(fp);
    return return_from_compiled(
        register_entry_of(method)(method, fp[0].bits, fp[1].bits, fp[2].bits, fp[3].bits, fp[4].bits));
}

uint64_t op_call_out_osr(UNUSED const Insn *ip, Value *fp)
{
    pop_frame(fp);
    return return_from_compiled(
        ((RegisterEntry *)self->overflow_args[0].bits)(frame_method(fp), (uintptr_t)fp, 0, 0, 0, 0));
}

uint64_t op_leave_interpreter(UNUSED const Insn *ip, Value *fp)
{
    return ((const Entry *)fp)->result.bits;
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
    frame_header(fp)->caller_fp = (Value *)entry;
    frame_header(fp)->call = LOW(entry_call);
    return fp;
}

/* The arguments are in place. The anchor's native frame is the caller's to restore. */
INLINE uint64_t run_entry(const Entry *entry, Method *method, Value *fp)
{
    frame_header(fp)->method = LOW(method);
    uint64_t result = 0;
    if (UNLIKELY((const char *)entry < self->stack.native_limit)) {
        self->stack.anchor = entry->outer;
        low_runtime.throw_stack_overflow(self);
    } else {
        result = dispatch(atomic_load_explicit(&method->slot_entry, memory_order_acquire), fp);
    }
    self->stack.anchor = (Anchor){entry->outer.fp, entry->outer.ip, NULL};
    return result;
}

uint64_t call_interpreter(Method *method, uint64_t a0, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    Entry entry;
    Value *fp = open_entry(&entry, __builtin_frame_address(0));
    fp[0].bits = a0;
    fp[1].bits = a1;
    fp[2].bits = a2;
    fp[3].bits = a3;
    fp[4].bits = a4;
    for (uint32_t i = REGISTER_ARGUMENTS; i < method->arg_count; i++)
        fp[i] = self->overflow_args[i - REGISTER_ARGUMENTS];
    return run_entry(&entry, method, fp);
}

/* It must end in a jump, or the stack walk would stop at this frame; the build checks that. */
uint64_t op_call_out_identity_hash(Method *method, uint64_t object, uint64_t a1, uint64_t a2, uint64_t a3, uint64_t a4)
{
    RegisterEntry *volatile slow = call_interpreter;
    uint32_t hash = status_hash(((const Object *)object)->status);
    return hash ? hash : slow(method, object, a1, a2, a3, a4);
}

/* The body of enter_java. */
uint64_t call_from_c(UNUSED Thread *t, Method *method, const Value *args)
{
    Entry entry;
    Value *fp = open_entry(&entry, self->stack.anchor.native_frame);
    for (uint32_t i = 0; i < method->arg_count; i++)
        fp[i] = args[i];
    uint64_t result = run_entry(&entry, method, fp);
    self->stack.anchor = entry.outer;
    return result;
}

uint64_t resume_interpreter(void)
{
    Entry entry;
    open_entry(&entry, __builtin_frame_address(0));
    uint64_t result = go_on_at(self->resume);
    set_anchor(entry.outer.ip, entry.outer.fp);
    return result;
}

/* The body of return_barrier: gives the real return address. */
uintptr_t pass_return_barrier(void)
{
    self->stack.barrier_frame = NULL;
    atomic_fetch_or(&self->poll, POLL_INVALIDATED);
    return self->stack.barrier_return_address;
}
