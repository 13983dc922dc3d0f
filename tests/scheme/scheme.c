/* The scheme of docs/execution-contract.md at work, with the real emitter, loader and stub but no JVM.
 *
 *     outer(array, index, x)   calls inner, polls, and returns inner's result + x * x
 *     inner(array, index)      checks the index, calls out to C, polls, and returns array[index]
 *
 * Usage: scheme WORKER */
#include <stdio.h>

#include "tests/scheme/lir_builder.h"
#include "vm/flags/flags.h"

enum { OUTER_POLL = 10, INNER_POLL = 20, RANGE_GUARD = 21 };
enum { LENGTH = 4, DEOPTIMIZED_RESULT = 1000 };
#define X 1.5

typedef struct {
    uint32_t number;
    uint64_t operands[3];
} Taken;

typedef struct {
    uint32_t poll_to_arm;
    Taken exits[4];
    uint32_t exit_count;
    uint32_t call_sites[4]; /* that a walk from C found, innermost first */
    uint32_t frame_count;
} Trace;

static Trace trace;
static const int32_t array[LENGTH] = {100, 101, 102, 103};

static const ExitRecord *exit_of(const NativeFrame *frame)
{
    return exit_at(code_cache_find(frame->return_address), frame->return_address);
}

static void runtime_helper(Thread *t)
{
    for (const NativeFrame *frame = __builtin_frame_address(0); code_cache_contains(frame->return_address);
         frame = frame->caller)
        trace.call_sites[trace.frame_count++] = exit_number(exit_of(frame));
    t->poll = trace.poll_to_arm;
}

static uint64_t interpret_the_rest(void)
{
    return DEOPTIMIZED_RESULT;
}

static uint64_t return_to_caller(void)
{
    return 0;
}

static uintptr_t handle_exit(Thread *t, const ExitContext *context)
{
    const ExitRecord *record = exit_of(exit_stub_frame(context));
    Taken *taken = &trace.exits[trace.exit_count++];
    taken->number = exit_number(record);
    for (uint32_t i = 0; i < COUNT_OF(taken->operands); i++)
        taken->operands[i] = exit_operand(context, record, i);
    char text[64];
    snprintf(text, sizeof text, "%g", X); /* disturbs registers of both kinds */
    if (taken->number == RANGE_GUARD)
        return (uintptr_t)interpret_the_rest;
    return t->poll & POLL_EXCEPTION ? (uintptr_t)return_to_caller : 0;
}

static void draft_inner(void)
{
    begin_function();
    uint32_t failure = new_label();
    LirVar elements = parameter(LIR_PTR, 0), index = parameter(LIR_I32, 1), length = number(LIR_I32, LENGTH);
    guard(index, CONDITION_BELOW, length, failure);
    LirVar helper = hole(LIR_PTR, VARIABLE_WIDE_HOLE, (uintptr_t)runtime_helper);
    LirVar thread = variable(LIR_PTR, VARIABLE_THREAD, 0);
    EMIT(CALL, .a = helper, LIST(thread));
    EMIT(POLL, .target = INNER_POLL, LIST(elements, index, length));
    LirVar wide_index = VALUE(MOVE, I64, .a = index);
    EMIT(RETURN, .a = VALUE(LOAD, I32, .a = elements, .b = wide_index, .scale = 4, .kind = KIND_INT));
    EMIT(LABEL, .target = failure);
    EMIT(EXIT, .target = RANGE_GUARD, LIST(elements, index, length));
}

static void draft_outer(uintptr_t inner)
{
    begin_function();
    LirVar elements = parameter(LIR_PTR, 0), index = parameter(LIR_I32, 1), x = parameter(LIR_F64, 2);
    LirVar square = VALUE(MUL, F64, .a = x, .b = x), callee = hole(LIR_PTR, VARIABLE_LOW_HOLE, inner);
    LirVar result = VALUE(CALL, I32, .a = callee, LIST(elements, index));
    LirVar real = VALUE(CONVERT, F64, .a = result);
    EMIT(POLL, .target = OUTER_POLL, LIST(elements, square, real));
    EMIT(RETURN, .a = VALUE(ADD, F64, .a = real, .b = square));
}

static double call(const MachineCode *outer, int32_t index, uint32_t poll_to_arm)
{
    trace = (Trace){.poll_to_arm = poll_to_arm};
    test_thread.poll = 0;
    return (Value){run(outer, (uintptr_t)array, (uint32_t)index, double_bits(X))}.d;
}

static bool took_inner_exit(uint32_t number, int32_t index)
{
    const Taken *taken = &trace.exits[0];
    return taken->number == number && taken->operands[0] == (uintptr_t)array && (int32_t)taken->operands[1] == index &&
           (int32_t)taken->operands[2] == LENGTH;
}

static bool took_outer_poll(double result)
{
    const Taken *taken = &trace.exits[1];
    return trace.exit_count == 2 && taken->number == OUTER_POLL && taken->operands[0] == (uintptr_t)array &&
           taken->operands[1] == double_bits(X * X) && taken->operands[2] == double_bits(result);
}

static void demonstrate(Effort effort)
{
    drafts.count = 0;
    draft_inner();
    const MachineCode *inner = install_drafts(effort)[0];
    drafts.count = 0;
    draft_outer(inner->entry);
    const MachineCode *outer = install_drafts(effort)[0];

    CHECK(call(outer, 2, 0) == 102 + X * X && trace.exit_count == 0);
    CHECK(trace.frame_count == 2 && trace.call_sites[0] == INNER_POLL && trace.call_sites[1] == OUTER_POLL);
    printf("effort %d: frame pointers lead to both call sites\n", effort);

    CHECK(call(outer, -7, 0) == DEOPTIMIZED_RESULT + X * X && trace.frame_count == 0);
    CHECK(trace.exit_count == 1 && took_inner_exit(RANGE_GUARD, -7));
    printf("effort %d: a guard fails, its stack map is read, and C finishes the frame\n", effort);

    CHECK(call(outer, 3, POLL_SAFEPOINT) == 103 + X * X);
    CHECK(took_inner_exit(INNER_POLL, 3) && took_outer_poll(103));
    printf("effort %d: both frames resume after their polls\n", effort);

    CHECK(call(outer, 1, POLL_EXCEPTION) == 0);
    CHECK(took_inner_exit(INNER_POLL, 1) && took_outer_poll(0));
    printf("effort %d: an exception unwinds both frames\n", effort);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        exit_with_error("usage: scheme WORKER");
    flags.CompilerWorker = argv[1];
    code_cache_init();
    exit_set_handler(handle_exit);
    for (Effort effort = EFFORT_QUICK; effort <= EFFORT_LOOPS; effort++)
        demonstrate(effort);
    return 0;
}
