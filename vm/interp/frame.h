/* Interpreter frames, and the records that join them to native ones (docs/execution-contract.md). */
#ifndef KILN_FRAME_H
#define KILN_FRAME_H
#include "vm/code/register_code.h"
#include "vm/thread/thread.h"

/* Just below a frame's slots. */
typedef struct {
    Value *caller_fp;
    Low call;           /* the caller's instruction */
    Low return_address; /* in tier 2 or an entry; with 0, the caller goes on at the instruction after its call */
    Low method;
} FrameHeader;
enum { FRAME_HEADER_SLOTS = sizeof(FrameHeader) / sizeof(Value) };

static inline FrameHeader *frame_header(const Value *fp)
{
    return (FrameHeader *)fp - 1;
}

static inline void frame_link(Value *fp, Value *caller_fp, const Insn *call)
{
    uint64_t both = LOW(call); /* one store clears the return address too */
    frame_header(fp)->caller_fp = caller_fp;
    __builtin_memcpy(&frame_header(fp)->call, &both, sizeof both);
}

static inline Method *frame_method(const Value *fp)
{
    return FROM_LOW(Method, frame_header(fp)->method);
}

/* NULL if the frame is at a slot entry that is not its register code, and so holds only arguments. */
static inline RegisterCode *frame_code(const Value *fp, const Insn *ip)
{
    RegisterCode *code = frame_method(fp)->code;
    return code && ip >= code->insns && ip < code->insns + code->insn_count ? code : NULL;
}

/* Stands in for the caller of a frame that C or compiled code called: the frame's caller_fp points at it, and its call
 * is entry_call. Returning writes `result` as slot 0 and goes on to the instruction that leaves the interpreter. */
typedef struct {
    Value result;
    Anchor outer;
    Value *slot_top;
    Low return_address;
} Entry;
extern Insn entry_call[3];

/* Where the header of the next frame goes. */
static inline Value *stack_slot_top(const JavaStack *stack)
{
    const Anchor *anchor = &stack->anchor;
    if (anchor->ip == entry_call)
        return ((const Entry *)anchor->fp)->slot_top;
    return anchor->fp ? anchor->fp + frame_method(anchor->fp)->frame_slots : stack->slot_base;
}

static inline __attribute__((always_inline)) bool stack_has_room_for_compiled(const JavaStack *stack)
{
    return (const char *)__builtin_frame_address(0) >= stack->compiled_limit;
}

/* A return address that sets POLL_INVALIDATED on its way to the real one, so that a thread need not poll slowly while
 * it runs above an invalid frame. Each thread has at most one. */
void return_barrier(void);

/* Where the memory at an address in either stack is now. */
static inline void *stack_locate(const JavaStack *stack, const void *address)
{
    return (void *)((uintptr_t)address + stack->displacement);
}

static inline uintptr_t frame_return_address(const JavaStack *stack, const NativeFrame *frame)
{
    return frame == stack->barrier_frame ? stack->barrier_return_address
                                         : ((const NativeFrame *)stack_locate(stack, frame))->return_address;
}
#endif
