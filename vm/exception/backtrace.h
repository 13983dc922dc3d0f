/* A backtrace is a long[] with one BacktraceFrame for each element. Names and lines are worked out only on demand. */
#ifndef KILN_BACKTRACE_H
#define KILN_BACKTRACE_H
#include "vm/base/arena.h"
#include "vm/flags/flags.h"
#include "vm/thread/thread.h"

typedef struct {
    Low method;
    int32_t bci : 31;
    uint32_t called_hidden : 1; /* the frame above it was left out */
} BacktraceFrame;

static inline bool method_is_hidden(const Method *method)
{
    return method->flags & METHOD_HIDDEN || method->linker != LINKER_NONE;
}

static inline bool backtrace_shows(const Method *method)
{
    return !method_is_hidden(method) || flags.ShowHiddenFrames;
}

/* Records the thread's stack in a Throwable. If memory is short it records none; it never throws. */
void backtrace_fill(Thread *t, Object *throwable);
/* A Throwable's frames, which point into the heap. */
const BacktraceFrame *backtrace_of(const Object *throwable, uint32_t *count);
/* The frames of a stack that is not running, and those of a stopped platform thread. */
const BacktraceFrame *backtrace_of_stack(Arena *arena, const JavaStack *stack, uint32_t *count);
const BacktraceFrame *backtrace_capture(Arena *arena, const Thread *stopped, uint32_t *count);
const char *backtrace_frame_text(Arena *arena, BacktraceFrame frame, bool with_module);
#endif
