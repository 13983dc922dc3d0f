/* Calls from Java to a C function. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/foreign/call_shape.h"
#include "runtime/foreign/foreign.h"
#include "vm/interp/call.h"
#include "vm/interp/frame.h"
#include "vm/link/known.h"
#include "vm/thread/safepoint.h"

typedef struct {
    CallShape shape;
    bool captures_errno;
    bool is_critical; /* the thread stays running, so nothing moves and the arguments may point into the heap */
} Downcall;

typedef struct {
    Downcall *downcall;
    uint64_t *words;
    uint64_t results[MAX_RESULTS];
} Invocation;

/* (MethodType, ABIDescriptor, arguments, results, needsReturnBuffer, capturedStateMask, needsTransition) */
Value downcall_make(Thread *t, Value *args)
{
    Downcall *downcall = checked_calloc(1, sizeof *downcall);
    call_shape_init(t, &downcall->shape, (const Array *)args[2].ref, (const Array *)args[3].ref);
    downcall->captures_errno = args[5].i != 0; /* Linux has no other state to capture */
    downcall->is_critical = !args[6].i;
    return (Value){.bits = (uintptr_t)downcall};
}

Value downcall_free(UNUSED Thread *t, Value *args)
{
    Downcall *downcall = (Downcall *)args[0].bits;
    call_shape_free(&downcall->shape);
    free(downcall);
    return INT_VALUE(true);
}

static void call_c(void *argument)
{
    Invocation *invocation = argument;
    CallShape *shape = &invocation->downcall->shape;
    uint64_t *words = invocation->words;
    void *addresses[shape->cif.nargs + 1];
    for (unsigned i = 0; i < shape->cif.nargs; i++)
        addresses[i] = &words[WORD_FIRST_ARGUMENT + i];
    void *result = shape->has_result_address ? (void *)words[WORD_RESULT_ADDRESS] : invocation->results;
    ffi_call(&shape->cif, FFI_FN(words[WORD_TARGET]), result, addresses);
    if (invocation->downcall->captures_errno)
        memcpy((void *)words[WORD_CAPTURED_STATE], &errno, sizeof(int));
}

static void place_arguments(const CallShape *shape, const Value *args, uint64_t *words)
{
    for (uint32_t i = 0; i < shape->move_count; i++) {
        Move move = shape->moves[i];
        if (move.is_addend)
            words[move.offset_bytes / 8] += args[i].bits;
        else if (LIKELY(move.size_bytes == 8))
            memcpy((char *)words + move.offset_bytes, &args[i], 8);
        else
            memcpy((char *)words + move.offset_bytes, &args[i], move.size_bytes);
    }
}

/* MethodHandle.linkToNative, whose last argument is the NativeEntryPoint. */
Value downcall_invoke(Thread *t, Value *args)
{
    const Object *entry_point = args[frame_method(args)->arg_count - 1].ref;
    Downcall *downcall =
        OBJECT_FIELD(Downcall *, entry_point, KNOWN_OFFSET(t, FOREIGN_ABI("NativeEntryPoint"), "downcallStubAddress"));
    const CallShape *shape = &downcall->shape;
    uint64_t words[call_shape_word_count(shape)];
    memset(words, 0, sizeof words);
    place_arguments(shape, args, words);

    Invocation invocation = {.downcall = downcall, .words = words};
    if (downcall->is_critical)
        call_c(&invocation);
    else
        safepoint_run_safe(t, call_c, &invocation);

    for (uint32_t i = 0; shape->result_count > 1 && i < shape->result_count; i++)
        ((uint64_t *)words[WORD_RETURN_BUFFER])[shape->buffer_words[i]] = invocation.results[i];
    return (Value){.bits = invocation.results[0]};
}
