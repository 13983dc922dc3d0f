#include "runtime/profiler/top_frame.h"

#include "jit/stitch/stitch.h"
#include "runtime/profiler/c_frames.h"
#include "runtime/profiler/wary_walk.h"
#include "vm/thread/safepoint.h"

/* For a callee of `frame`, or of a stub whose frame it is. The anchor says the rest, as it does if neither is compiled.
 */
static TopFrame from_frame_record(const JavaStack *stack, const NativeFrame *record, int tier)
{
    TopFrame top = {.interpreted = stack->anchor, .tier = tier};
    if (is_native_frame(stack, record)) {
        top.return_address = frame_return_address(stack, record);
        top.frame = record->caller;
    }
    return top;
}

/* A call of a helper or a routine has no exit of its own to say where it is, so it is looked up like any pc. */
static TopFrame from_leaf_call(const JavaStack *stack, uintptr_t return_address, const NativeFrame *frame, int tier)
{
    TopFrame top = from_frame_record(stack, frame, tier);
    top.pc = return_address - 1;
    return top;
}

static TopFrame from_compiled_code(const JavaStack *stack, const ucontext_t *context, const Code *code)
{
    Registers registers = registers_of(context);
    uintptr_t return_address = frameless_return_address(context, code->machine->entry);
    TopFrame top = return_address ? (TopFrame){0, 0, return_address, registers.frame, stack->anchor, code->id.tier}
                                  : from_frame_record(stack, registers.frame, code->id.tier);
    top.pc = registers.pc;
    return top;
}

static const Insn *find_ip(const JavaStack *stack, const Registers *registers, const Value *fp)
{
    for (uint32_t i = 0; i < registers->integer_count; i++)
        if (frame_runs(stack, fp, (const Insn *)registers->integers[i]))
            return (const Insn *)registers->integers[i];
    return NULL;
}

/* Inside a handler, GCC may have moved fp and ip to any register. A frame is believed if it runs the method that the
 * ip is in: `known_ip`, or else one from a register. A call may have gone on to the callee's fp already. */
static bool find_frame(const JavaStack *stack, const Registers *registers, const Insn *known_ip, Anchor *found)
{
    const Value *fp = registers->handler_fp;
    const Value *caller_fp = is_slot_frame(stack, fp) ? frame_header(fp)->caller_fp : NULL;
    for (uint32_t i = 0; i < 2 + registers->integer_count; i++) {
        const Value *candidate = i == 0 ? fp : i == 1 ? caller_fp : (const Value *)registers->integers[i - 2];
        if (!is_slot_frame(stack, candidate))
            continue;
        const Insn *ip = known_ip ?: find_ip(stack, registers, candidate);
        if (frame_runs(stack, candidate, ip)) {
            *found = (Anchor){(Value *)candidate, ip, NULL};
            return true;
        }
    }
    return false;
}

static TopFrame from_handler_or_stub(const JavaStack *stack, const Registers *registers)
{
    Method *method;
    const Insn *ip = NULL;
    TopFrame top = {.tier = stitched_position(registers->pc, &method, &ip) ? 2 : 0};
    bool has_fp = is_slot_frame(stack, registers->handler_fp);
    const Code *caller = has_fp || ip ? NULL : compiled_code_at(registers->leaf_return_address);
    if (caller)
        return from_leaf_call(stack, registers->leaf_return_address, registers->frame, caller->id.tier);
    if (find_frame(stack, registers, ip, &top.interpreted)) {
        top.stitched_pc = ip ? registers->pc : 0;
        return top;
    }
    if (!has_fp)
        return from_frame_record(stack, registers->frame, top.tier);
    top.interpreted.fp = (Value *)registers->handler_fp; /* at a slot entry, or between two frames */
    return top;
}

TopFrame top_frame_find(const Thread *t, const ucontext_t *context)
{
    const JavaStack *stack = &t->stack;
    Registers registers = context ? registers_of(context) : (Registers){0};
    const Code *code = compiled_code_at(registers.pc);
    if (code)
        return from_compiled_code(stack, context, code);
    if (t->state != THREAD_RUNNING || stack->anchor.native_frame)
        return from_frame_record(stack, stack->anchor.native_frame, TIER_NONE);
    if (is_java_code(registers.pc))
        return from_handler_or_stub(stack, &registers);
    NativeFrame call = c_frames_unwind(stack, &registers);
    return compiled_code_at(call.return_address) ? from_leaf_call(stack, call.return_address, call.caller, TIER_NONE)
                                                 : from_frame_record(stack, call.caller, TIER_NONE);
}
