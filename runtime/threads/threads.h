/* What the files of runtime/threads share. The rest of the runtime uses runtime/services.h. */
#ifndef KILN_THREADS_H
#define KILN_THREADS_H
#include <stdio.h>

#include "runtime/jni/jni_bridge.h"
#include "vm/continuation/continuation.h"
#include "vm/exception/backtrace.h"

#define THREAD_CLASS "java/lang/Thread"
#define VIRTUAL_THREAD_CLASS "java/lang/VirtualThread"

/* The VM's thread for a java.lang.Thread; NULL unless it is alive. It may end at once, unless the world is stopped. */
static inline Thread *java_thread_peer(const Object *thread)
{
    return atomic_load(&OBJECT_FIELD(Thread * _Atomic, thread, offsets.Thread_eetop));
}

Object *java_thread_system_group(void);

/* Counts platform threads that have a java.lang.Thread. */
typedef struct {
    int64_t started;
    int32_t live, peak, daemons;
} ThreadCensus;
ThreadCensus java_thread_census(Thread *t);
void java_thread_reset_peak(Thread *t);

void continuation_natives_register(void);
Continuation *continuation_of(const Object *object); /* NULL unless it has started and not ended */
Continuation *continuation_in_scope(const Thread *t, const Object *scope); /* the innermost that is mounted, or NULL */

void quit_dump_print(Thread *t, FILE *out, bool with_synchronizers);
/* Lets a thread of thread_start_internal run Java code, as a daemon, unless it can already. Fails with an exception
 * pending. */
bool java_thread_attach_internal(Thread *t, const char *name);

/* The mirror of the class that called the caller of Reflection.getCallerClass, or NULL. */
Object *caller_class(Thread *t);

/* These fail with an exception pending. */
bool stack_trace_fill_element(Thread *t, Object *element, const Method *method, int32_t bci);
Array *stack_trace_new(Thread *t, const BacktraceFrame *frames, uint32_t count); /* a StackTraceElement[] */
#endif
