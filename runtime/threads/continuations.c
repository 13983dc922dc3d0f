/* kiln has no continuations, so the library gives each virtual thread a platform thread and never initialises
 * Continuation or VirtualThread. Their natives must still exist for libjava to load. */
#include "runtime/threads/threads.h"

#include "vm/exception/exception.h"

JVM_ENTRY jboolean JVM_IsContinuationsSupported(void)
{
    return JNI_FALSE;
}

static void throw_unsupported(JNIEnv *env)
{
    ENTER_VM(env);
    throw_new(t, JAVA_LANG("UnsupportedOperationException"), "kiln does not support continuations");
}

JVM_ENTRY void JVM_RegisterContinuationMethods(JNIEnv *env)
{
    throw_unsupported(env);
}

JVM_ENTRY void JVM_SetStackWalkContinuation(JNIEnv *env)
{
    throw_unsupported(env);
}

JVM_ENTRY jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv *env)
{
    throw_unsupported(env);
    return NULL;
}

JVM_ENTRY void JVM_SetCurrentThread(JNIEnv *env, UNUSED jobject carrier, jobject thread)
{
    ENTER_VM(env);
    t->current_thread = jni_object(thread);
}

/* Notifications for JVMTI and JFR, neither of which kiln has. */
JVM_ENTRY void JVM_VirtualThreadStart(void) {}
JVM_ENTRY void JVM_VirtualThreadEnd(void) {}
JVM_ENTRY void JVM_VirtualThreadMount(void) {}
JVM_ENTRY void JVM_VirtualThreadUnmount(void) {}
JVM_ENTRY void JVM_VirtualThreadDisableSuspend(void) {}
JVM_ENTRY void JVM_VirtualThreadPinnedEvent(void) {}
