/* Looking at other threads: which there are, and where they stand. */
#include "runtime/threads/threads.h"

#include "vm/exception/exception.h"
#include "vm/link/loader.h"
#include "vm/thread/blocking.h"

#define SNAPSHOT_CLASS "jdk/internal/vm/ThreadSnapshot"
#define SNAPSHOT_OFFSET(name) KNOWN_OFFSET(t, SNAPSHOT_CLASS, name)

enum { BLOCKER_PARK, BLOCKER_ENTER, BLOCKER_WAIT }; /* ThreadSnapshot.BlockerLockType */

static bool is_live_platform_thread(const Object *thread)
{
    return thread_status(thread) != JAVA_THREAD_NEW && java_thread_peer(thread) &&
           object_class(thread)->name != SYM("java/lang/ThreadBuilders$BoundVirtualThread");
}

/* Returns how many there are, and stores them, oldest first, if that is the array's length. */
static int32_t list_threads(Thread *t, Array *threads)
{
    int32_t count = 0;
    thread_list_lock(t);
    for (const Thread *other = thread_list(); other; other = other->next) {
        const Object *thread = __atomic_load_n(&other->carrier_thread, __ATOMIC_ACQUIRE);
        if (is_live_platform_thread(thread) && count++ < threads->length)
            array_set_ref(threads, threads->length - count, thread);
    }
    thread_list_unlock();
    return count;
}

JVM_ENTRY jobjectArray JVM_GetAllThreads(JNIEnv *env, UNUSED jclass unused)
{
    ENTER_VM(env);
    Class *array_class = class_array_of(t, known.Thread);
    for (int32_t count = 0; array_class;) {
        Array *threads = array_new(t, array_class, count);
        if (!threads || (count = list_threads(t, threads)) == threads->length)
            return jni_local(t, threads);
    }
    return NULL;
}

typedef struct {
    const BacktraceFrame *frames; /* NULL unless the thread was alive */
    uint32_t depth;
} Sample;

typedef struct {
    Arena *arena;
    const Array *threads;
    Sample *samples;
} Sampling;

static Sample sample_stopped(Arena *arena, const Object *thread)
{
    Sample sample = {0};
    const Thread *peer = thread ? java_thread_peer(thread) : NULL;
    if (peer)
        sample.frames = backtrace_capture(arena, peer, &sample.depth);
    return sample;
}

static void sample_all(UNUSED Thread *t, void *argument)
{
    const Sampling *sampling = argument;
    for (int32_t i = 0; i < sampling->threads->length; i++)
        sampling->samples[i] = sample_stopped(sampling->arena, array_get_ref(sampling->threads, i));
}

static Array *trace_of(Thread *t, Sample sample)
{
    return sample.frames ? stack_trace_new(t, sample.frames, sample.depth) : NULL;
}

JVM_ENTRY jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass unused, jobjectArray handle)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    const Array *threads = (Array *)jni_object(handle);
    Sampling sampling = {&arena, threads, ARENA_NEW(&arena, Sample, threads->length)};
    safepoint_stop_world(t, sample_all, &sampling);

    Class *array_class = class_load(t, boot_loader, SYM("[[Ljava/lang/StackTraceElement;"));
    Array *traces = array_class ? array_new(t, array_class, threads->length) : NULL;
    for (int32_t i = 0; traces && i < traces->length && !exception_pending(t); i++)
        array_set_ref(traces, i, (Object *)trace_of(t, sampling.samples[i]));
    return exception_pending(t) ? NULL : jni_local(t, traces);
}

/* On the native stack, which keeps its objects in place. */
typedef struct {
    Arena *arena;
    const Object *thread;
    Sample sample;
    JavaThreadStatus status;
    Object *monitor;
} Inspection;

static void inspect(UNUSED Thread *t, void *argument)
{
    Inspection *inspection = argument;
    inspection->sample = sample_stopped(inspection->arena, inspection->thread);
    inspection->status = thread_status(inspection->thread);
    if (inspection->sample.frames)
        inspection->monitor = java_thread_peer(inspection->thread)->blocked_on;
}

JVM_ENTRY jobject JVM_GetStackTrace(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    Inspection inspection = {.arena = &arena, .thread = jni_object(thread)};
    safepoint_stop_world(t, inspect, &inspection);
    return jni_local(t, trace_of(t, inspection.sample));
}

/* Lists no owned monitors: the library wants them frame by frame, and the lock stack does not know frames. */
JVM_ENTRY jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject thread)
{
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    Inspection seen = {.arena = &arena, .thread = jni_object(thread)};
    safepoint_stop_world(t, inspect, &seen);

    Array *trace = trace_of(t, seen.sample);
    if (!trace)
        return NULL;
    Class *snapshot_class = KNOWN_CLASS(t, SNAPSHOT_CLASS);
    Object *snapshot = class_initialize(t, snapshot_class) ? object_new(t, snapshot_class) : NULL;
    if (!snapshot)
        return NULL;
    Object *name = object_get_ref(seen.thread, KNOWN_OFFSET(t, THREAD_CLASS, "name"));
    Object *park_blocker = object_get_ref(seen.thread, KNOWN_OFFSET(t, THREAD_CLASS, "parkBlocker"));
    object_set_ref(snapshot, SNAPSHOT_OFFSET("name"), name);
    object_set_ref(snapshot, SNAPSHOT_OFFSET("stackTrace"), (Object *)trace);
    object_set_ref(snapshot, SNAPSHOT_OFFSET("blockerObject"), seen.monitor ? seen.monitor : park_blocker);
    OBJECT_FIELD(int32_t, snapshot, SNAPSHOT_OFFSET("threadStatus")) = seen.status;
    OBJECT_FIELD(int32_t, snapshot, SNAPSHOT_OFFSET("blockerTypeOrdinal")) = !seen.monitor ? BLOCKER_PARK
                                                                             : seen.status == JAVA_THREAD_BLOCKED
                                                                                 ? BLOCKER_ENTER
                                                                                 : BLOCKER_WAIT;
    return jni_local(t, snapshot);
}
