/* The natives of System and Runtime: array copies, clocks, and the sizes of the heap and the machine. */
#include <time.h>

#include "runtime/jni/jni_bridge.h"
#include "runtime/lang/lang.h"
#include "vm/flags/flags.h"
#include "vm/interp/call.h"
#include "vm/interp/vm_native.h"

enum { NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

static Value arraycopy(Thread *t, Value *args)
{
    array_copy(t, args[0].ref, args[1].i, args[2].ref, args[3].i, args[4].i);
    return NO_VALUE;
}

static const VmNativeEntry natives[] = {
    {"java/lang/System", "arraycopy", NULL, arraycopy},
};

void system_natives_register(void)
{
    vm_native_register(natives, COUNT_OF(natives));
}

JVM_ENTRY void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject from, jint from_index, jobject to,
                             jint to_index, jint count)
{
    ENTER_VM(env);
    array_copy(t, jni_object(from), from_index, jni_object(to), to_index, count);
}

JVM_ENTRY jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass system)
{
    return monotonic_nanos();
}

JVM_ENTRY jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass system)
{
    return wall_clock_millis();
}

/* The nanoseconds from `epoch_second` until now, or -1 if that is 2^32 seconds or more away. */
JVM_ENTRY jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass vm, jlong epoch_second)
{
    const int64_t too_far = INT64_C(1) << 32;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (epoch_second <= now.tv_sec - too_far || epoch_second >= now.tv_sec + too_far)
        return -1;
    return (now.tv_sec - epoch_second) * NANOS_PER_SECOND + now.tv_nsec;
}

JVM_ENTRY jlong JVM_MaxMemory(void)
{
    return (jlong)heap_usage().max_bytes;
}

JVM_ENTRY jlong JVM_TotalMemory(void)
{
    return (jlong)heap_usage().committed_bytes;
}

JVM_ENTRY jlong JVM_FreeMemory(void)
{
    HeapUsage usage = heap_usage();
    return (jlong)(usage.committed_bytes - usage.used_bytes);
}

JVM_ENTRY void JVM_GC(void)
{
    ENTER_VM_AS(thread_current());
    if (!flags.DisableExplicitGC)
        heap_collect(t);
}

JVM_ENTRY jlong JVM_MaxObjectInspectionAge(void)
{
    return heap_nanos_since_full_collection() / NANOS_PER_MILLI;
}

JVM_ENTRY jint JVM_ActiveProcessorCount(void)
{
    return (jint)flags.ActiveProcessorCount;
}
